package dev.drover.controller.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.drover.proto.Facts;
import dev.drover.proto.Probe;
import dev.drover.proto.ProbeResult;
import dev.drover.proto.Resource;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ProbesTest extends SiteFixture {
  private static final Facts FACTS = Facts.newBuilder().setArch("arm").build();
  private static final ProbeResult OK =
      ProbeResult.newBuilder().setOk(true).setStdout("yes").build();

  @Test
  void factsAndItemsDecideWhatIsAsked() {
    Site site =
        site(
            node(
                """
                probes:
                  own: {path: "/{{ facts.arch }}"}
                  foreign: {run: "{{ nowhere }}", when: facts.arch == 'x86_64'}
                  each: {for_each: "['a', 'b']", path: "/{{ item }}"}
                files:
                  /a: {content: "{{ facts.probes.each | map(attribute='ok') | join }} {{ facts.probes.foreign is defined }}"}
                """));

    assertThat(Maps.transformValues(site.probes("n", FACTS), Probe::getPath))
        .isEqualTo(Map.of("own", "/arm", "each[0]", "/a", "each[1]", "/b"));
    assertThat(
            textOf(first(site, Map.of("each[0]", OK, "each[1]", ProbeResult.getDefaultInstance()))))
        .isEqualTo("TrueFalse False");
  }

  @Test
  void aRequiredProbeHasNoAnswerUntilItSucceeds() {
    Site site =
        site(
            node(
                "probes: {p: {run: a, required: true}}\nfiles: {/a: {content: '{{ facts.probes.p.stdout }}'}}"));

    assertThat(first(site, Map.of("p", ProbeResult.getDefaultInstance())).getUnknown()).isTrue();
    assertThat(textOf(first(site, Map.of("p", OK)))).isEqualTo("yes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run: 'a {{ secrets.token }}'", "run: a, when: facts.probes.p.ok"})
  void aProbeReadsNoSecretAndNoAnswer(String fields) {
    Site site =
        site(
            "secrets: {token: {env: TOKEN}}\n"
                + node("probes: {p: {run: a}, q: {" + fields + "}}"));

    assertThat(problemsOf(() -> site.probes("n", FACTS)))
        .singleElement()
        .asString()
        .contains("a probe cannot depend on a secret, another probe");
  }

  @Test
  void aNodeAmendsItsRolesProbesFieldByField() {
    Site site =
        site(
            """
            roles:
              r:
                probes:
                  relaxed: {run: [a], required: true}
                  other: {run: [a], required: true}
                  skipped: {run: [a], when: facts.arch == 'x86_64'}
                  displaced: {run: [a], for_each: "['b']"}
            """
                + node(
                    """
                    roles: [r]
                    probes:
                      relaxed: {required: false}
                      other: {run: [b]}
                      skipped: {run: [b]}
                      displaced: {path: "/{{ item }}"}
                    """));

    assertThat(site.probes("n", FACTS))
        .isEqualTo(
            Map.of(
                "relaxed", Probe.newBuilder().addRun("a").setRequired(false).build(),
                "other", Probe.newBuilder().addRun("b").setRequired(true).build(),
                "displaced[0]", Probe.newBuilder().setPath("/b").build()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"not facts.probes.gpu.ok", "true"})
  void noAnswerChoosesBetweenTwoProbesOfOneName(String first) {
    Site site = twoRoles(first, "facts.probes.gpu.ok", "");

    assertThat(problemsOf(() -> site.probes("n", FACTS)))
        .singleElement()
        .asString()
        .contains("the probe `version` differs", "the role `b`");
  }

  @Test
  void aFactOrTheNodeMayChooseBetweenThem() {
    Site byFact = twoRoles("facts.arch == 'arm'", "facts.arch != 'arm'", "");
    Site byNode = twoRoles("not facts.probes.gpu.ok", "facts.probes.gpu.ok", "version: {run: [c]}");

    assertThat(byFact.probes("n", FACTS))
        .containsEntry("version", Probe.newBuilder().addRun("a").build());
    assertThat(byNode.probes("n", FACTS))
        .containsEntry("version", Probe.newBuilder().addRun("c").build());
  }

  private Site twoRoles(String first, String second, String own) {
    return site(
        """
        roles:
          a: {when: "%s", probes: {version: {run: [a]}}}
          b: {when: "%s", probes: {version: {run: [b]}}}
        """
                .formatted(first, second)
            + node("roles: [a, b]\nprobes: {gpu: {path: /dev/gpu}, " + own + "}"));
  }

  private static Resource first(Site site, Map<String, ProbeResult> answers) {
    Facts facts = FACTS.toBuilder().putAllProbes(answers).build();
    return site.compile("n", new Knowledge(Optional.of(facts), Map.of())).state().getResources(0);
  }
}
