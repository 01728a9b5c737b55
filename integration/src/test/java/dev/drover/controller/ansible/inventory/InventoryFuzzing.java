package dev.drover.controller.ansible.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.schema.Formats;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

final class InventoryFuzzing {
  private InventoryFuzzing() {}

  /** Every host can be a node, and is in exactly the groups that list it. */
  @FuzzTarget(name = "ini-inventory", refusals = ManifestException.class)
  static void ini(Input input) {
    Inventory inventory = new Inventory();
    IniInventory.read(Path.of("hosts"), input.text(), inventory);
    inventory.settleUngrouped();

    Map<String, List<String>> members = inventory.members();
    for (String host : Iterables.limit(members.get(Inventory.ALL), 10)) {
      assertThat(Formats.isName(host)).as(host).isTrue();
      assertThat(inventory.groupsOf(host))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              Collections2.filter(
                  inventory.groups(), group -> members.get(group.name()).contains(host)));
    }
  }

  /** Any text has a value, and any text can be quoted. */
  @FuzzTarget(name = "python-literal")
  static void pythonLiteral(Input input) {
    assertThat(PythonLiteral.of(input.text()).isKnown()).isTrue();

    Value quoted = PythonLiteral.of(Jinja.quote(input.text()));
    assertThat(Trees.string(quoted)).isEqualTo(input.text());
  }
}
