package dev.drover.agent.handler;

import com.google.protobuf.ByteString;
import dev.drover.agent.host.Host;
import dev.drover.agent.host.NewFile;
import dev.drover.common.Failure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The lines of a file that is not Drover's alone. An edit gives a new value, in which every other
 * line has the same bytes as before, whatever its encoding or line ending. A last line that lacks
 * its ending gets one when a line is added after it.
 */
public final class SharedFile {
  private static final ByteString NEWLINE = ByteString.copyFromUtf8("\n");
  private static final ByteString CRLF = ByteString.copyFromUtf8("\r\n");
  private static final ByteString BYTE_ORDER_MARK = ByteString.copyFromUtf8("\uFEFF");

  private record Line(ByteString bytes, ByteString ending) {}

  private final ByteString mark;
  private final List<Line> lines;

  private SharedFile(ByteString mark, List<Line> lines) {
    this.mark = mark;
    this.lines = lines;
  }

  public static SharedFile of(ByteString bytes) {
    ByteString mark = bytes.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : ByteString.EMPTY;
    List<Line> lines = new ArrayList<>();
    int start = mark.size();
    for (int i = start; i < bytes.size(); i++) {
      if (bytes.byteAt(i) == '\n') {
        ByteString ending = i > start && bytes.byteAt(i - 1) == '\r' ? CRLF : NEWLINE;
        lines.add(new Line(bytes.substring(start, i + 1 - ending.size()), ending));
        start = i + 1;
      }
    }
    if (start < bytes.size()) {
      lines.add(new Line(bytes.substring(start), ByteString.EMPTY));
    }
    return new SharedFile(mark, lines);
  }

  /** Reads a file; a missing one has no lines. */
  public static SharedFile read(Host host, String path) {
    return of(host.read(path).orElse(ByteString.EMPTY));
  }

  /**
   * Reads a file afresh, edits it, and writes it back if it changed: through root's links, with its
   * mode and owner. A missing file is made, with its parents.
   */
  public static void edit(Host host, String path, UnaryOperator<SharedFile> edit) {
    SharedFile before = read(host, path);
    ByteString after = edit.apply(before).bytes();
    if (!after.equals(before.bytes())) {
      String target = host.resolve(path);
      OwnedFiles.makeParents(host, target);
      host.write(target, NewFile.of(after));
    }
  }

  /** The text of each line, without its ending. */
  public List<String> lines() {
    return lines.stream().map(line -> line.bytes().toStringUtf8()).toList();
  }

  public int size() {
    return lines.size();
  }

  /** The last line, if it has no ending. */
  public Optional<String> openLine() {
    return lines.isEmpty() || !lines.get(size() - 1).ending().isEmpty()
        ? Optional.empty()
        : Optional.of(bytesOf(size() - 1).toStringUtf8());
  }

  /** Takes the ending off the last line, if that is {@code line}: it undoes what appending did. */
  public SharedFile reopenedAt(String line) {
    if (lines.isEmpty()) {
      return this;
    }
    // A carriage return at its end has become part of the ending that it was given.
    Line last = lines.get(size() - 1);
    boolean lostReturn =
        line.endsWith("\r")
            && last.ending().equals(CRLF)
            && !last.bytes().toStringUtf8().equals(line);
    ByteString bytes = lostReturn ? last.bytes().concat(CRLF.substring(0, 1)) : last.bytes();
    if (!bytes.toStringUtf8().equals(line)) {
      return this;
    }
    List<Line> edited = new ArrayList<>(lines);
    edited.set(size() - 1, new Line(bytes, ByteString.EMPTY));
    return new SharedFile(mark, edited);
  }

  /** The bytes of one line, without its ending. */
  public ByteString bytesOf(int index) {
    return lines.get(index).bytes();
  }

  public ByteString bytes() {
    List<ByteString> parts = new ArrayList<>(List.of(mark));
    for (Line line : lines) {
      parts.add(line.bytes());
      parts.add(line.ending());
    }
    return ByteString.copyFrom(parts);
  }

  public SharedFile append(String line) {
    return insert(lines.size(), line);
  }

  public SharedFile insert(int index, String line) {
    return splice(index, index, List.of(ByteString.copyFromUtf8(line)));
  }

  public SharedFile replace(int index, String line) {
    return splice(index, index + 1, List.of(ByteString.copyFromUtf8(line)));
  }

  public SharedFile remove(int index) {
    return splice(index, index + 1, List.of());
  }

  public SharedFile without(Collection<Integer> indexes) {
    Set<Integer> gone = Set.copyOf(indexes);
    return new SharedFile(
        mark,
        IntStream.range(0, size())
            .filter(index -> !gone.contains(index))
            .mapToObj(lines::get)
            .toList());
  }

  public SharedFile removeIf(Predicate<String> unwanted) {
    List<Line> kept = new ArrayList<>(lines);
    kept.removeIf(line -> unwanted.test(line.bytes().toStringUtf8()));
    return new SharedFile(mark, kept);
  }

  /** Puts {@code added} in place of the lines from {@code start} up to {@code end}. */
  public SharedFile splice(int start, int end, List<ByteString> added) {
    ByteString usual = !lines.isEmpty() && lines.get(0).ending().equals(CRLF) ? CRLF : NEWLINE;
    List<Line> edited = new ArrayList<>(lines.subList(0, start));
    for (int i = 0; i < added.size(); i++) {
      requireOneLine(added.get(i));
      // An empty line with no ending would be no line at all.
      boolean keepsEnding = start + i < end && !added.get(i).isEmpty();
      edited.add(new Line(added.get(i), keepsEnding ? lines.get(start + i).ending() : usual));
    }
    edited.addAll(lines.subList(end, lines.size()));
    for (int i = 0; i < edited.size() - 1; i++) {
      if (edited.get(i).ending().isEmpty()) {
        edited.set(i, new Line(edited.get(i).bytes(), usual));
      }
    }
    return new SharedFile(mark, edited);
  }

  private static void requireOneLine(ByteString line) {
    if (line.toStringUtf8().contains("\n")) {
      throw new Failure("a value for one line holds a line break", "take the line break out");
    }
  }
}
