package dev.drover.controller.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpServer;
import dev.drover.proto.Content;
import dev.drover.proto.NodeState;
import dev.drover.proto.Resource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourcesTest extends SiteFixture {
  private static final String SECRETS =
      "secrets: {token: {env: TOKEN}, key: {generate: ssh-key}}\n";

  @Test
  void aReferenceToWhatAWhenLeavesOutIsDropped() {
    Resource service =
        state(
                "roles: {idle: {when: false, packages: [p]}}\n"
                    + node(
                        """
                        roles: idle
                        files:
                          /on: {}
                          /off: {when: false}
                          /d/{{ item }}: {for_each: []}
                        services:
                          s: {restart_on: ["file:/o*", "file:/off", "file:/d/*"], after: "package:p"}
                        """))
            .getResources(1);
    assertThat(service.getService().getRestartOnList()).containsExactly("file:/o*");
    assertThat(service.getAfterList()).isEmpty();
  }

  @Test
  void aCommandKeepsItsGuardWhenAllThatItWatchesIsLeftOut() {
    assertThat(
            only(node(
                    "files: {/off: {when: false}}\ncommands: {c: {run: reboot, on_change: 'file:/off'}}"))
                .getCommand()
                .getOnChangeList())
        .containsExactly("file:/off");
  }

  @Test
  void aCycleIsNamedInFull() {
    assertThat(
            problem(node("packages: {a: {after: 'file:/b'}}\nfiles: {/b: {after: 'package:a'}}")))
        .contains("5:16:", "package:a -> file:/b -> package:a");
  }

  @Test
  void anEditOfAFileWhoseWholeContentIsGivenIsRefused() {
    assertThat(problem(node("files: {/f: {content: a}}\nlines: {l: {path: /f, line: b}}")))
        .contains("whole content");
  }

  @Test
  void aTreeGivesWayToTheResourcesThatNameItsPaths() {
    List.of("a", "conf/app", "conf/key", "gone", "z").forEach(name -> write("tree/" + name, name));

    NodeState state =
        state(
            node(
                """
    directories: {/d: {source: tree, owner: app}, /d/conf: {mode: 700}}
    files: {/d/conf/app: {content: mine}, /d/conf/key: {mode: 600}, /d/gone: {state: absent}, /d/new: {}}
    """));

    assertThat(state.getResources(0).getDirectory().getTree().getEntriesList())
        .map(entry -> entry.getPath() + " " + Integer.toOctalString(entry.getMode()))
        .containsExactly("a 644", "conf 700", "conf/key 600", "z 644");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    lines: {l: {path: /d/sub/a, line: b}}                                      | whole content
    files: {/d/sub/a: {owner: root}}                                           | another state, owner or group
    files: {/d: {}}                                                            | also a file
    services: {s: {content: a}}; lines: {l: {path: %s, line: b}}               | whole content
    services: {s: {content: a}}; files: {%s: {content: b}}                     | file is also file:/etc
    """)
  void resourcesThatWouldUndoEachOtherInEveryRunAreRefused(String sections, String message) {
    write("tree/sub/a", "a");
    String others = sections.replace("; ", "\n").replace("%s", "/etc/systemd/system/s.service");

    assertThat(problem(node("directories: {/d: {source: tree, owner: app}}\n" + others)))
        .contains(message);
  }

  @Test
  void onlyCompiledFieldsTravel() {
    write("tree/a", "in the tree");
    write("run.sh", "true");
    write("unit.j2", "# {{ node.name }}\n");
    NodeState state =
        state(
            node(
                """
                directories: {/d: {source: tree}}
                services: {s: {template: unit.j2}}
                commands: {c: {script: run.sh, creates: /c}}
                """));
    assertThat(state.toString()).doesNotContain(folder.toString());
    assertThat(state.getResources(0).getDirectory().getTree().getEntries(0).getPath())
        .isEqualTo("a");
    assertThat(state.getResources(1).getService().getData().getInline().toStringUtf8())
        .isEqualTo("# n\n");
    assertThat(state.getResources(2).getCommand().getData().getInline().toStringUtf8())
        .isEqualTo("true");
  }

  @Test
  void aCommentOrAnotherOrderOfKeysChangesNoByte() {
    ByteString plain =
        state(node("commands: {c: {run: x, creates: /c, env: {A: 1, B: 2}}}")).toByteString();
    assertThat(
            state("# hello\n" + node("commands: {c: {env: {B: 2, A: 1}, creates: /c, run: x}}"))
                .toByteString())
        .isEqualTo(plain);
  }

  @Test
  void contentBeyondTheInlineBudgetIsChunked() throws IOException {
    write("part", "x".repeat(60_000));
    NodeState state = state(node("files: {'/f{{ item }}': {source: part, for_each: range(200)}}"));
    assertThat(state.getSerializedSize()).isBetween(8_000_000, 9_000_000);
    Content last = state.getResources(199).getFile().getData();
    assertThat(inputs.read(last.getChunks(0)).size()).isEqualTo(60_000);
  }

  @Test
  void validatingFetchesNothingAndReadsNoSecret() {
    site("secrets: {unset: {env: UNSET}}\n"
            + node(
                "files: {/a: {url: 'http://127.0.0.1:1/a'}, /b: {content: '{{ secrets.unset }}'}}"))
        .validate();
    assertThat(folder.resolve("cache")).doesNotExist();
    assertThat(inputs.secretValues()).isEmpty();
  }

  @Test
  void aFieldThatReadASecretIsHiddenAndItsNeighboursAreNot() {
    write("t.j2", "{{ login.password | b64encode }}");
    CompiledNode node =
        site(SECRETS
                + "vars: {logins: [{name: ops, password: '{{ secrets.token }}'}], login: '{{ logins[0] }}'}\n"
                + node(
                    """
                    users: {root: {ssh_keys: ["{{ secrets.key.public }}"]}}
                    files:
                      /{{ item.name }}: {for_each: logins, content: "{{ item.password }}", owner: "{{ item.name }}"}
                      /t: {template: t.j2}
                    """))
            .compile("n", DEBIAN);
    List<Resource> resources = node.state().getResourcesList();
    assertThat(resources.get(0).getHiddenList()).isEmpty();
    assertThat(textOf(resources.get(1))).isEqualTo(SECRET);
    assertThat(resources.get(1).getHiddenList()).containsExactly("content", "data");
    assertThat(resources.get(2).getHiddenList()).contains("content", "data");
    assertThat(node.sources().toString()).contains("ops").doesNotContain(SECRET);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          packages: ["{{ hidden }}"]                              | identity reads a secret
          files: {"/{{ secrets.token }}": {}}                     | identity reads a secret
          files: {/a: {mode: "{{ hidden }}"}}                     | the secret value is not a mode
          files: {/a: {state: "{{ hidden }}"}}                    | the secret value is not a choice
          files: {/a: {source: "{{ hidden }}"}}                   | the secret value is not a path
          files: {/a: {url: "file:///nowhere/{{ hidden }}"}}      | cannot be read
          files: {/a: {after: "file:/{{ hidden }}"}}              | cannot hold a secret
          files: {/a: {content: "{{ secrets.tokne }}"}}           | tokne
          commands: {c: {run: "login {{ hidden }}", creates: /a}} | through a command's `env`
          mounts: {/m: {source: a, options: "key={{ hidden }}"}}  | a process's arguments
          mounts: {/m: {source: "//u:{{ hidden }}@nas/share"}}    | a process's arguments
          checks: {c: {path: "/{{ hidden }}"}}                    | a process's arguments
          vm: {image: i, cloud_init: {password: "{{ hidden }}"}}  | cannot depend on a secret
          """)
  void aSecretWhereItWouldShowIsRefusedUnseen(String line, String message) {
    String yaml =
        SECRETS + "images: {i: {source: i}}\nvars: {hidden: '{{ secrets.token }}'}\n" + node(line);
    assertThat(problemsOf(() -> state(yaml)))
        .singleElement()
        .asString()
        .contains(message)
        .doesNotContain(SECRET);
  }

  @Test
  void aUrlThatReadASecretIsFetchedAndPinnedUnseen() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/" + SECRET,
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, -1);
          }
        });
    server.start();
    try {
      String url = "http://localhost:" + server.getAddress().getPort() + "/{{ secrets.token }}";
      assertThat(only(SECRETS + node("files: {/a: {url: '" + url + "'}}")).getFile().hasData())
          .isTrue();
    } finally {
      server.stop(0);
    }

    assertThat(world.notices).singleElement().asString().contains("pinned").doesNotContain(SECRET);
    assertThat(world.downloads).singleElement().asString().doesNotContain(SECRET);
  }

  @Test
  void aSecretThatCannotBeReadIsReportedWhereItIsDeclared() {
    String yaml =
        "secrets: {unset: {env: UNSET}}\n" + node("files: {/a: {content: '{{ secrets.unset }}'}}");
    assertThat(problemsOf(() -> state(yaml))).singleElement().asString().contains("3:11:", "UNSET");
  }

  @Test
  void aLoopThatForgetsItsItemInTheIdentityGetsOneMessage() {
    assertThat(problem(node("files: {/f: {content: '{{ item }}', for_each: range(20000)}}")))
        .contains("`content` of file:/f has two values");
  }

  @Test
  void twentyThousandResourcesFitOnANodeButNotAnyNumber() {
    String loop = "packages: {'p{{ item }}': {for_each: range(20000)}}";
    assertThat(state(node(loop)).getResourcesCount()).isEqualTo(20_000);
    assertThat(problem(node("packages: [{name: [a, b, c, d, e, f], for_each: range(20000)}]")))
        .contains("more than 100000 resources");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lines: {a: {path: /a, value: b}}                          | needs `option` and `value`
          lines: {a: {path: /a, section: "", state: absent}}        | needs `option` and `value`
          lines: {a: {path: /a, option: "#a", value: b}}            | would not be read back
          lines: {a: {path: /a, option: a, value: b, match: c}}     | does not go with
          packages: {a: {options: b}}                               | is not an option
          files: {/a: {link: b, overwrite: false}}                  | goes with a content
          checks: {a: {fail: not here, when: node.name == "n"}}     | not here
          """)
  void fieldsThatDoNotGoTogetherAreRefused(String resources, String message) {
    assertThat(problem(node(resources))).contains(message);
  }
}
