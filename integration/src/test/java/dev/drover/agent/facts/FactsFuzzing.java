package dev.drover.agent.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import dev.drover.proto.Facts;
import java.util.List;

final class FactsFuzzing {
  private FactsFuzzing() {}

  /** Read as os-release and as hosts, a file gives only facts that it holds. */
  @FuzzTarget(name = "os-release")
  static void osRelease(Input input) {
    String text = input.text();
    Facts.Os os = OsRelease.parse(text);

    assertThat(List.of(os.getId(), os.getVersion(), os.getCodename(), os.getDescription()))
        .allMatch(fact -> (text + "linux").contains(fact) && !fact.contains("\n"));
    assertThat(HostsFile.fullName("node", text)).matches(("node" + text)::contains);
  }
}
