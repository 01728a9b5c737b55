package dev.drover.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.drover.lab.rig.Container;
import dev.drover.lab.rig.Outcome;
import dev.drover.lab.rig.Site;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Two containers of one project: Ansible runs its playbook on n1, and Drover its import on n2. */
record Comparison(Site site, Container ansibles, Container drovers) {
  /** Stands in for ssh, whose last two arguments are the host and the command. */
  private static final String SSH =
      """
      #!/bin/bash
      exec lab-container run n1 sh -c "${*: -1}"
      """;

  private static final String PLAYBOOK =
      """
      export ANSIBLE_SSH_EXECUTABLE=$PWD/ssh ANSIBLE_SSH_ARGS= ANSIBLE_SSH_TRANSFER_METHOD=piped
      export ANSIBLE_PIPELINING=1 ANSIBLE_GATHERING=smart ANSIBLE_GATHER_SUBSET=min
      export ANSIBLE_PYTHON_INTERPRETER=/usr/bin/python3
      ansible-playbook -i hosts -l n1 site.yml %s </dev/null
      """;

  /** Boots both, and copies a project from the test's resources. */
  static Comparison of(Site site, String project, String... nspawnOptions)
      throws URISyntaxException {
    Comparison pair =
        new Comparison(site, site.boot("n1", nspawnOptions), site.boot("n2", nspawnOptions));
    site.write("ssh", SSH);
    site.setEnvironment("ANSIBLE_HOME", site.path(".ansible").toString());
    site.setEnvironment("LC_ALL", "C.UTF-8");
    site.shell(
        "cp -R '%s'/. .; chmod +x ssh"
            .formatted(Path.of(Comparison.class.getResource(project).toURI())));
    for (Container node : pair.both()) {
      site.write("host_vars/" + node.name() + ".yml", "ansible_host: " + node.address() + "\n");
    }
    return pair;
  }

  List<Container> both() {
    return List.of(ansibles, drovers);
  }

  /** Imports the project, all of which must be translated, and gives the number of its tasks. */
  int importAll() {
    String report =
        site.drover("import", "ansible", "-i", "hosts", "site.yml", "--json").succeeds().out();
    JsonObject summary =
        JsonParser.parseString(report).getAsJsonObject().getAsJsonObject("summary");
    assertThat(summary.get("untranslated").getAsInt()).as(report).isZero();
    site.shell("lab-enrol n2; lab-enrol n1");
    return summary.get("translated").getAsInt();
  }

  /** Runs both tools with the same options. A script must then print the same on both. */
  void assertSameAfterARun(String state, String... options) {
    CompletableFuture<String> playbook =
        CompletableFuture.supplyAsync(
            () -> site.shell(PLAYBOOK.formatted(String.join(" ", options))));
    site.apply(on("n2", options));
    playbook.join();

    assertThat(drovers.shell(state).lines())
        .containsExactlyInAnyOrderElementsOf(ansibles.shell(state).lines().toList());
  }

  void assertASecondApplyChangesNothing(String... options) {
    site.apply(on("n2", options)).assertUnchanged();
  }

  Outcome planOnAnsibles(String... options) {
    // Only an enrolled node is looked at, so it first gets a manifest with no resources.
    site.write(
        "blank.yaml",
        "version: 1\n%s\nnodes: {n1: {address: %s}, n2: {address: %s}}\n"
            .formatted(
                site.shell("grep ^name: drover.yaml"), ansibles.address(), drovers.address()));
    site.apply("-f", "blank.yaml", "-l", "n1");
    return site.plan(on("n1", options));
  }

  private static String[] on(String node, String... options) {
    return Stream.concat(Stream.of("-l", node), Stream.of(options)).toArray(String[]::new);
  }
}
