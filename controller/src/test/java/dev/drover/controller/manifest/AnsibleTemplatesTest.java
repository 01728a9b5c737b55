package dev.drover.controller.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.controller.Ansible;
import dev.drover.proto.Facts;
import dev.drover.proto.NodeState;
import dev.drover.proto.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Templates that were written for Ansible. */
class AnsibleTemplatesTest extends SiteFixture {
  private static final Path SITE = Path.of("src/test/resources/ansible");

  @Test
  void giveTheBytesThatTheRealAnsibleWrites() throws IOException {
    Ansible ansible = new Ansible(folder);
    try (Stream<Path> paths = Files.walk(SITE)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        write(SITE.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
    Path rendered = Files.createDirectory(folder.resolve("rendered"));
    String[] extra = {
      "first=1 second='two words' third=\"a=b\"",
      "@" + folder.resolve("extra.yml"),
      "{\"from_json\": [1]}"
    };
    ansible.run(
        "ansible-playbook",
        "-i",
        "inventory.yml",
        "playbook.yml",
        "-e",
        extra[0],
        "-e",
        extra[1],
        "-e",
        extra[2]);

    Site site = load(folder.resolve("drover.yaml"), extra);
    site.validate();
    Map<String, String> ours = new TreeMap<>();
    for (SiteNode node : site.nodes()) {
      for (Resource file : site.compile(node.name(), DEBIAN).state().getResourcesList()) {
        ours.put(node.name() + "-" + file.getFile().getName().substring(1), textOf(file));
      }
    }

    assertThat(rendered.toFile().list()).hasSize(10).containsOnlyElementsOf(ours.keySet());
    for (Map.Entry<String, String> file : ours.entrySet()) {
      assertThat(file.getValue())
          .as(file.getKey())
          .isEqualTo(Files.readString(rendered.resolve(file.getKey())));
    }
  }

  @Test
  void factsHaveAnsiblesNamesAndSpellings() {
    Facts facts =
        Facts.newBuilder()
            .setHostname("n.example.org")
            .setArch("i686")
            .setMemory(3L << 29)
            .setVirtualization("qemu")
            .setOs(Facts.Os.newBuilder().setId("almalinux").setFamily("redhat").setVersion("9.4"))
            .putInterfaces(
                "br-lan",
                Facts.Interface.newBuilder().addIpv4("192.0.2.130").addIpv4Prefixes(25).build())
            .setDefaultIpv4(
                Facts.Route.newBuilder().setInterface("br-lan").setAddress("192.0.2.130"))
            .build();
    write(
        "t",
        """
        {{ ansible_hostname }} {{ ansible_domain }} {{ ansible_architecture }} {{ ansible_memtotal_mb }}
        {{ ansible_distribution }} {{ ansible_distribution_major_version }} {{ ansible_facts['os_family'] }}
        {{ ansible_pkg_mgr }} {{ ansible_virtualization_type }} {{ ansible_default_ipv6 }} {{ ansible_lsb.major_release }}
        {{ ansible_default_ipv4.network }} {{ ansible_br_lan.ipv4.netmask }} {{ hostvars.n.ansible_lo.ipv4.address }}
        """);
    Site site = site(node("files: {/a: {template: t}}"));

    assertThat(
            textOf(
                site.compile("n", new Knowledge(Optional.of(facts), Map.of()))
                    .state()
                    .getResources(0)))
        .isEqualTo(
            """
            n example.org i386 1536
            AlmaLinux 9 RedHat
            dnf kvm {} 9
            192.0.2.128 255.255.255.128 127.0.0.1
            """);
  }

  @Test
  void aFactIsKnownAfterApplyAndAConnectionVariableIsNot() {
    NodeState state =
        site(node(
                """
                files:
                  /a: {content: "{{ ansible_eth0.mtu | default(0) }}"}
                  /b: {content: "{{ 'eth0' in ansible_facts }}"}
                  /c: {content: "{{ ansible_user | default('root') }}"}
                """))
            .compile("n", Knowledge.NONE)
            .state();

    assertThat(state.getResourcesList())
        .map(Resource::getUnknown)
        .containsExactly(true, true, false);
  }

  @Test
  void aVariableTakesThePlaceOfOneOfAnsiblesNames() {
    assertThat(
            textOf(
                only(
                    "vars: {ansible_managed: Hands off}\n"
                        + node("files: {/a: {content: '{{ ansible_managed }}'}}"))))
        .isEqualTo("Hands off");
  }

  @Test
  void anotherNodesFactsAreItsLastRecordedOnes() {
    Facts.Builder peer =
        Facts.newBuilder()
            .setHostname("db.example.org")
            .setOs(Facts.Os.newBuilder().setId("debian").setDescription("Debian GNU/Linux 12"))
            .putInterfaces("eth1", Facts.Interface.newBuilder().addIpv4("10.0.0.7").build())
            .setDefaultIpv4(Facts.Route.newBuilder().setInterface("eth1").setAddress("10.0.0.7"));
    Optional<Facts> recorded = Optional.of(peer.build());

    Map.of(
            "ansible_hostname", "db",
            "ansible_facts.fqdn", "db.example.org",
            "ansible_eth1.ipv4.address", "10.0.0.7",
            "ansible_eth2 | default('none')", "none",
            "ansible_facts | to_json is search('10.0.0.7')", "True",
            "ip", "10.0.0.7",
            "ansible_host", "192.0.2.7")
        .forEach((name, text) -> assertThat(textOf(readingPeer(name, recorded))).isEqualTo(text));
    for (String name : List.of("ip", "ansible_fqdn | default('')", "ansible_facts | length")) {
      assertThat(readingPeer(name, Optional.empty()).getUnknown()).as(name).isTrue();
    }
    assertThat(textOf(readingPeer("ansible_host", Optional.empty()))).isEqualTo("192.0.2.7");
  }

  @Test
  void anotherNodeCannotWriteLinesIntoThisOnesFiles() {
    for (String name : List.of("db\nPermitRootLogin yes", "$(id)", "a b", "--force")) {
      Optional<Facts> peer = Optional.of(Facts.newBuilder().setHostname(name).build());

      assertThatThrownBy(() -> readingPeer("ansible_hostname | default('')", peer))
          .hasMessageContaining("not one plain word");
    }
  }

  private Resource readingPeer(String expression, Optional<Facts> recorded) {
    String manifest =
        node("files: {/a: {content: \"{{ hostvars.peer.%s }}\"}}").formatted(expression)
            + "  peer: {address: 192.0.2.7, vars: {ip: '{{ ansible_default_ipv4.address }}'}}\n";
    Knowledge knowledge = new Knowledge(Optional.empty(), Map.of(), name -> recorded);
    return site(manifest).compile("n", knowledge).state().getResources(0);
  }

  @Test
  void aSecretStaysOneThroughOtherNodesAndOtherFiles() {
    write("macros.j2", "{% macro read() %}{{ hostvars.peer.token }}{% endmacro %}");
    Resource file =
        only(
            "secrets: {token: {env: TOKEN}}\n"
                + node(
                    "files: {/a: {content: \"{% import 'macros.j2' as m with context %}{{ m.read() }}\"}}")
                + "  peer: {vars: {token: '{{ secrets.token }}'}}\n");

    assertThat(textOf(file)).isEqualTo(SECRET);
    assertThat(file.getHiddenList()).contains("data");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '"',
      textBlock =
          """
          {% include 'part' %}                          => part:3:1: `nothing` is undefined
          {% from 'macros' import m %}{{ m() }}         => macros:2:1: `nothing` is undefined
          {% import 'macros' as all %}{{ all.n() }}     => t:1:1: the imported template has no macro `n`
          {% include 't' %}                             => t:1:1: templates include each other more than 20 deep
          {% include 'none' %}                          => t:1:1: there is no such file (none)
          {% include '../part' %}                       => t:1:1: a template's name cannot hold `..`
          {% if false %}{% import 'macros' %}{% endif %} => t:1:1: cannot read this import
          {% extends 'part' %}                          => t:1:1: there is no tag `extends`
          {{ lookup('pipe', 'date') }}                  => t:1:1: Drover looks up only
          {{ 60 | random }}                             => t:1:1: `random` needs a seed
          {{ ansible_date_time.year }}                  => t:1:1: `ansible_date_time` is undefined
          "#jinja2:trim_block: False"                   => t:1:1: the header cannot set `trim_block`; did you mean
          "#jinja2:trim_blocks=False"                   => t:1:1: the header's `trim_blocks=False` has no colon
          "#jinja2:lstrip_blocks: True¶¶{% if nothing %}{% endif %}" => t:3:1: `nothing` is undefined
          """)
  void aMistakeIsToldWhereItIs(String template, String message) {
    write("part", "one\n{% if true %}\n{{ nothing }}{% endif %}");
    write("macros", "{% macro m() %}\n{{ nothing }}{% endmacro %}");
    write("t", template.replace('¶', '\n'));

    assertThat(problem(node("files: {/a: {template: t}}"))).startsWith(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "content: \"{% include secrets.token ~ '.j2' %}\"",
        "content: \"{{ lookup('template', secrets.token ~ '.j2') }}\"",
        "content: \"{{ lookup('file', secrets.token ~ '.bin') }}\"",
        "template: '{{ secrets.token }}.j2'",
        "template: '{{ secrets.token }}.bin'"
      })
  void noMessageNamesAFileThatASecretChose(String field) {
    write(SECRET + ".j2", "\n{{ nowhere }}");
    write(SECRET + ".bin", new byte[] {-1, -1, -1});
    String site = "secrets: {token: {env: TOKEN}}\n" + node("files: {/a: {" + field + "}}");

    assertThat(problemsOf(() -> state(site)))
        .singleElement()
        .asString()
        .contains("drover.yaml")
        .doesNotContain(SECRET);
  }
}
