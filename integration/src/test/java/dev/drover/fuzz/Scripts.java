package dev.drover.fuzz;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes protobuf messages of an input. Changed bytes would rarely parse, so an input names a seed
 * and goes on with {@link Edits} to it. A seed is its messages in the text format, each after a
 * line {@code #}; a finding is told in that form too, ready to be kept.
 */
public final class Scripts<M extends Message> {
  private static final String SEPARATOR = "#\n";

  private final M type;
  private final Map<Input, List<M>> seeds = new LinkedHashMap<>();

  /** What a target does with the messages. */
  public interface Play<M> {
    void with(List<M> messages) throws IOException;
  }

  public Scripts(String target, M type) {
    this.type = type;
    Seeds.of(target).values().forEach(seed -> seeds.put(seed, parse(seed.text())));
  }

  public void play(Input input, Play<M> play) {
    List<M> messages = seeds.containsKey(input) ? seeds.get(input) : edited(new Edits(input));
    try {
      play.with(messages);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (RuntimeException | Error finding) {
      finding.addSuppressed(new AssertionError("as a seed:\n" + print(messages)));
      throw finding;
    }
  }

  private List<M> edited(Edits edits) {
    List<M> messages = new ArrayList<>(edits.oneOf(List.copyOf(seeds.values())));
    while (edits.remain()) {
      int place = edits.below(messages.size());
      Message.Builder message = messages.get(place).toBuilder();
      edits.change(message);
      messages.set(place, built(message));
    }
    return messages;
  }

  private List<M> parse(String text) {
    List<M> messages = new ArrayList<>();
    for (String part : Splitter.on(SEPARATOR).omitEmptyStrings().split(text)) {
      Message.Builder message = type.newBuilderForType();
      try {
        TextFormat.merge(part, message);
      } catch (TextFormat.ParseException e) {
        throw new IllegalArgumentException(part, e);
      }
      messages.add(built(message));
    }
    return messages;
  }

  private String print(List<M> messages) {
    TextFormat.Printer printer = TextFormat.printer().emittingSingleLine(true);
    return messages.stream()
        .map(message -> SEPARATOR + printer.printToString(message).strip() + "\n")
        .collect(joining());
  }

  @SuppressWarnings("unchecked") // Each builder comes from a message of this type.
  private M built(Message.Builder message) {
    return (M) message.build();
  }
}
