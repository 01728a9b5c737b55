package dev.drover.controller.ansible.source;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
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
    List<Path> files = new ArrayList<>();
    try {
      Files.walkFileTree(
          folder,
          Set.of(FileVisitOption.FOLLOW_LINKS),
          MAX_DEPTH,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (attributes.isRegularFile()) {
                files.add(file);
              }
              return FileVisitResult.CONTINUE;
            }

            /** A role's tests often link back to the role. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
              return e instanceof FileSystemLoopException
                  ? FileVisitResult.CONTINUE
                  : super.visitFileFailed(file, e);
            }
          });
      return files.stream().sorted().toList();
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
