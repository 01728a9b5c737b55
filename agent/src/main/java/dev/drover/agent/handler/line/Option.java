package dev.drover.agent.handler.line;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.drover.agent.handler.SharedFile;
import dev.drover.agent.handler.Value;
import dev.drover.agent.handler.line.Positions.Noted;
import dev.drover.proto.LineResource;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An option of an INI file, which its section must set exactly once. */
final class Option implements Edit {
  /** The note that says that the file lacked the section. */
  private static final String NO_SECTION = "no-section";

  private static final Pattern IDLE = Pattern.compile("(?s)[ \t]*(?:[#;].*)?");

  private final LineResource resource;
  private final Pattern mention;

  Option(LineResource resource) {
    this.resource = resource;
    String name = Pattern.quote(Edit.oneLine("option", resource.getOption()));
    this.mention =
        Pattern.compile("(?s)(?<comment>[#;])?[ \t]*" + name + "[ \t]*(?:=[ \t]*(?<value>.*))?");
  }

  @Override
  public String selector() {
    return "option " + Section.heading(resource.getSection()) + resource.getOption();
  }

  /** Its notes hold each line that an edit would touch, which may be a comment. */
  @Override
  public Value actual(SharedFile file) {
    List<String> lines = file.lines();
    List<Integer> settings = settingsIn(lines);
    Value value =
        settings.isEmpty()
            ? Value.ABSENT
            : Value.of(LINE, settings.stream().map(lines::get).collect(joining("\n")));
    return sectionIn(lines).isEmpty()
        ? value.withNote(NO_SECTION, "yes")
        : Positions.withNoted(
            value, touchedIn(lines).stream().map(index -> Noted.at(file, index)).toList());
  }

  @Override
  public Value wanted(SharedFile file) {
    return Value.of(LINE, line());
  }

  @Override
  public SharedFile set(SharedFile file, Value value) {
    List<Noted> before = Positions.notedIn(value);
    if (!before.isEmpty()) {
      return restored(file, before);
    }
    if (!value.isAbsent()) {
      return written(file, value.get(LINE));
    }
    SharedFile edited = file.without(settingsIn(file.lines()));
    return sectionIn(edited.lines())
        .filter(section -> value.note(NO_SECTION).isPresent() && section.indexes().count() == 1)
        .map(emptied -> edited.remove(emptied.start()))
        .orElse(edited);
  }

  /** The indexes of the lines that set it. */
  List<Integer> settingsIn(List<String> lines) {
    return mentionsIn(lines, parts -> parts.group("comment") == null);
  }

  private SharedFile written(SharedFile file, String line) {
    List<String> lines = file.lines();
    Optional<Section> section = sectionIn(lines);
    if (section.isEmpty()) {
      return file.append(Section.heading(resource.getSection())).append(line);
    }
    List<Integer> touched = touchedIn(lines);
    return touched.isEmpty()
        ? file.insert(afterLastOption(lines, section.get()), line)
        : file.replace(touched.get(0), line).without(touched.subList(1, touched.size()));
  }

  /** The first line goes where the option is now. The others stay within the section. */
  private SharedFile restored(SharedFile file, List<Noted> before) {
    List<Integer> settings = settingsIn(file.lines());
    if (settings.isEmpty()) {
      return file;
    }
    int first = settings.get(0);
    SharedFile edited = file.splice(first, first + 1, List.of(before.get(0).bytes()));
    for (Noted line : Iterables.skip(before, 1)) {
      int end = sectionIn(edited.lines()).orElseThrow().end();
      int index = Ints.constrainToRange(line.placeIn(edited), first + 1, end);
      edited = edited.splice(index, index, List.of(line.bytes()));
    }
    return edited;
  }

  /** The lines that set it; failing those, the comment that best shows where it belongs. */
  private List<Integer> touchedIn(List<String> lines) {
    List<Integer> settings = settingsIn(lines);
    if (!settings.isEmpty()) {
      return settings;
    }
    return Stream.concat(
            mentionsIn(lines, parts -> resource.getValue().equals(parts.group("value"))).stream(),
            mentionsIn(lines, parts -> true).stream())
        .limit(1)
        .toList();
  }

  private List<Integer> mentionsIn(List<String> lines, Predicate<Matcher> wanted) {
    return sectionIn(lines).stream()
        .flatMapToInt(Section::indexes)
        .filter(
            index -> {
              Matcher parts = mention.matcher(lines.get(index));
              return parts.matches() && wanted.test(parts);
            })
        .boxed()
        .toList();
  }

  private static int afterLastOption(List<String> lines, Section section) {
    return section
        .indexes()
        .filter(index -> !IDLE.matcher(lines.get(index)).matches())
        .map(index -> index + 1)
        .max()
        .orElse(section.start());
  }

  private Optional<Section> sectionIn(List<String> lines) {
    return Section.find(lines, resource.getSection());
  }

  private String line() {
    boolean spaces = !resource.hasSpaces() || resource.getSpaces();
    return resource.getOption()
        + (spaces ? " = " : "=")
        + Edit.oneLine("value", resource.getValue());
  }
}
