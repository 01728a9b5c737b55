package dev.drover.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.rig.Lab;
import dev.drover.lab.rig.Outcome;
import dev.drover.lab.rig.Site;
import dev.drover.lab.rig.Steps;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The imported tasks that read results or drive other tools, from databases to a firewall. */
@Tag("container")
final class ImportedToolsEndToEndTest {
  @RegisterExtension final Site site = new Site();
  private Comparison pair;

  @TestFactory
  Stream<DynamicTest> aPlaybookAndItsImport() throws IOException, URISyntaxException {
    Path packages = Lab.folder().resolve("import-packages").toRealPath();
    pair = Comparison.of(site, "/import-tools", "--bind-ro=" + packages + ":/mnt/packages");
    String preparation = site.shell("cat prepare.sh");
    pair.both().parallelStream().forEach(node -> node.shell(preparation));
    site.shell(
        "sed -i s/COMMIT/%s/ site.yml"
            .formatted(pair.drovers().shell("git -C /srv/origin rev-parse b2")));
    site.shell(
        "sed -i s/FINGERPRINT/%s/ roles/tools/tasks/main.yml"
            .formatted(
                pair.drovers()
                    .shell(
                        "gpg --quiet --show-keys --with-colons /srv/keyserver/pks/lookup"
                            + " | grep -m1 ^fpr | cut -d: -f10")));
    String state = "set +e; exec 2>&1\n" + site.shell("cat state.sh");

    Steps step = new Steps(site::transcript);
    return Stream.of(
        step.of("every task is translated", () -> assertThat(pair.importAll()).isGreaterThan(95)),
        step.of("one apply leaves what Ansible does", () -> pair.assertSameAfterARun(state)),
        step.of("a second apply changes nothing", pair::assertASecondApplyChangesNothing),
        step.of(
            "other variables change the same",
            () -> pair.assertSameAfterARun(state, "-e", "round=2")),
        step.of("what Ansible set up lacks only two downloads", this::planOnAnsibles));
  }

  private void planOnAnsibles() {
    Outcome plan = pair.planOnAnsibles("-e", "round=2");

    assertThat(plan.ids("n1", "pending"))
        .as("%s", plan.json())
        .containsExactlyInAnyOrder(
            "file:/etc/pki/rpm-gpg/all-play-trust-a-key.asc",
            "command:trust-a-key",
            "command:install-a-package-from-a-url");
  }
}
