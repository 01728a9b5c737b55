package dev.drover.agent.handler.line;

import static java.util.stream.Collectors.joining;

import dev.drover.agent.handler.SharedFile;
import dev.drover.agent.handler.Value;
import dev.drover.agent.handler.line.Positions.Noted;
import dev.drover.proto.LineResource;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Lines that the file must not hold. */
final class Removal implements Edit {
  private final String selector;
  private final Function<List<String>, List<Integer>> unwanted;

  Removal(LineResource resource) {
    if (resource.hasOption()) {
      Option option = new Option(resource);
      selector = "no " + option.selector();
      unwanted = option::settingsIn;
    } else if (resource.hasSection()) {
      selector = "no section " + Section.heading(resource.getSection());
      unwanted =
          lines ->
              Section.find(lines, resource.getSection()).stream()
                  .flatMap(section -> section.indexes().boxed())
                  .toList();
    } else if (resource.hasMatch()) {
      selector = "no match " + resource.getMatch();
      unwanted = each(new Regex("match", resource.getMatch())::isIn);
    } else {
      selector = "no line " + resource.getLine();
      unwanted = each(Edit.oneLine("line", resource.getLine())::equals);
    }
  }

  @Override
  public String selector() {
    return selector;
  }

  @Override
  public Value actual(SharedFile file) {
    List<String> lines = file.lines();
    List<Noted> found = unwanted.apply(lines).stream().map(index -> Noted.at(file, index)).toList();
    String text = found.stream().map(line -> lines.get(line.index())).collect(joining("\n"));
    return found.isEmpty() ? Value.ABSENT : Positions.withNoted(Value.of(LINE, text), found);
  }

  @Override
  public Value wanted(SharedFile file) {
    return Value.ABSENT;
  }

  @Override
  public SharedFile set(SharedFile file, Value value) {
    SharedFile edited = file.without(unwanted.apply(file.lines()));
    for (Noted line : Positions.notedIn(value)) {
      int index = line.placeIn(edited);
      edited = edited.splice(index, index, List.of(line.bytes()));
    }
    return edited;
  }

  private static Function<List<String>, List<Integer>> each(Predicate<String> test) {
    return lines ->
        IntStream.range(0, lines.size())
            .filter(index -> test.test(lines.get(index)))
            .boxed()
            .toList();
  }
}
