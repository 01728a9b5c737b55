package dev.drover.controller.ansible.source;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists the folders of an Ansible project. */
public final class Folders {
  private static final int MAX_DEPTH = 40;

  /** The start of a name such as {@code ../vars/NAME}. */
  private static final Pattern DETOUR = Pattern.compile("(?:\\.\\./)+[\\w-]+/|\\./");

  private Folders() {}

  public static Path of(Path file) {
    return file.resolveSibling("");
  }

  public static String nameOf(Path path) {
    return String.valueOf(path.toAbsolutePath().normalize().getFileName());
  }

  /** The files in and below a folder, through links too, sorted. A missing folder has none. */
  public static List<Path> filesBelow(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(folder, MAX_DEPTH, FileVisitOption.FOLLOW_LINKS)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What a folder itself holds, sorted, without hidden files and editors' backups. */
  public static List<Path> visibleIn(Path folder) {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths
          .filter(path -> !nameOf(path).startsWith(".") && !nameOf(path).endsWith("~"))
          .sorted(Comparator.comparing(Path::toString))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The names that a template could come to, from a folder. */
  public static List<String> matching(Path folder, String template) {
    Matcher detour = DETOUR.matcher(template);
    String way = detour.lookingAt() ? detour.group() : "";
    Path start = folder.resolve(way);
    return filesBelow(start).stream()
        .map(file -> way + start.relativize(file))
        .filter(patternOf(template).asMatchPredicate())
        .toList();
  }

  /** Matches the paths that a template could come to, if its expressions give no slash. */
  public static Pattern patternOf(String template) {
    return Pattern.compile(
        Jinja.pieces(template).stream()
            .map(piece -> piece.isCode() ? "[^/]*" : Pattern.quote(piece.source()))
            .collect(joining()));
  }
}
