package dev.drover.agent.handler.line;

import com.google.protobuf.ByteString;
import dev.drover.agent.handler.SharedFile;
import dev.drover.agent.handler.Value;
import dev.drover.agent.handler.line.Positions.Noted;
import dev.drover.common.Failure;
import dev.drover.common.content.Contents;
import dev.drover.proto.LineResource;
import dev.drover.proto.Presence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Lines between two marker comments that carry the resource's name, or its own marker. */
final class Block implements Edit {
  private static final String BEGIN = "# BEGIN drover ";
  private static final String END = "# END drover ";
  private static final ByteString NEWLINE = ByteString.copyFromUtf8("\n");

  /** The indexes of the two markers. */
  private record Span(int begin, int end) {}

  private final LineResource resource;
  private final String opening;
  private final String closing;

  Block(LineResource resource) {
    this.resource = resource;
    String name = Edit.oneLine("name", resource.getName()).strip();
    String marker = Edit.oneLine("marker", resource.getMarker()).strip();
    this.opening = resource.hasMarker() ? marker.replace("{mark}", "BEGIN") : BEGIN + name;
    this.closing = resource.hasMarker() ? marker.replace("{mark}", "END") : END + name;
  }

  @Override
  public String selector() {
    return resource.hasMarker() ? "block " + opening : "block";
  }

  @Override
  public Value actual(SharedFile file) {
    return find(file)
        .map(
            span ->
                Positions.withNoted(
                    valueOf(linesOf(file, span.begin() + 1, span.end())),
                    List.of(Noted.at(file, span.begin()))))
        .orElse(Value.ABSENT);
  }

  @Override
  public Value wanted(SharedFile file) {
    if (resource.getState() == Presence.PRESENCE_ABSENT || resource.getBlock().isEmpty()) {
      return Value.ABSENT;
    }
    List<String> lines = resource.getBlock().lines().toList();
    if (lines.stream().map(String::strip).anyMatch(this::isMarker)) {
      throw new Failure("`block` holds a marker line", "take it out; Drover adds the markers");
    }
    return valueOf(lines.stream().map(ByteString::copyFromUtf8).toList());
  }

  @Override
  public SharedFile set(SharedFile file, Value value) {
    Optional<Span> span = find(file);
    if (value.content().isEmpty()) {
      return span.map(at -> file.splice(at.begin(), at.end() + 1, List.of())).orElse(file);
    }
    SharedFile text = SharedFile.of(NEWLINE.concat(value.content().get().getInline()));
    List<ByteString> lines = new ArrayList<>(linesOf(text, 1, text.size()));
    if (span.isPresent()) {
      return file.splice(span.get().begin() + 1, span.get().end(), lines);
    }
    lines.add(0, ByteString.copyFromUtf8(opening));
    lines.add(ByteString.copyFromUtf8(closing));
    int index =
        Positions.notedIn(value).stream()
            .map(begin -> begin.placeIn(file))
            .findFirst()
            .orElseGet(() -> Positions.ofNew(file.lines(), resource));
    return file.splice(index, index, lines);
  }

  private boolean isMarker(String line) {
    return line.startsWith(BEGIN)
        || line.startsWith(END)
        || line.equals(opening)
        || line.equals(closing);
  }

  /** With a marker missing or doubled, there is no telling which lines are Drover's. */
  private Optional<Span> find(SharedFile file) {
    List<String> lines = file.lines().stream().map(String::strip).toList();
    Span span = new Span(lines.indexOf(opening), lines.lastIndexOf(closing));
    if (span.begin() < 0 && span.end() < 0) {
      return Optional.empty();
    }
    if (span.begin() < 0
        || span.end() < span.begin()
        || lines.lastIndexOf(opening) != span.begin()
        || lines.indexOf(closing) != span.end()) {
      throw new Failure(
          resource.getPath() + " has not one `" + opening + "` and then one `" + closing + "`",
          "mend the markers by hand, or remove the block");
    }
    return Optional.of(span);
  }

  private static List<ByteString> linesOf(SharedFile file, int start, int end) {
    return IntStream.range(start, end).mapToObj(file::bytesOf).toList();
  }

  private static Value valueOf(List<ByteString> lines) {
    List<ByteString> ended = lines.stream().map(line -> line.concat(NEWLINE)).toList();
    return Value.ABSENT.withContent(Contents.inline(ByteString.copyFrom(ended)));
  }
}
