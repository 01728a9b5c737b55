package dev.drover.controller.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.proto.CommandResource;
import dev.drover.proto.Resource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MergingTest extends SiteFixture {
  @Test
  void aNodeOverridesItsRolesAndARoleThoseItLists() {
    CommandResource command =
        only("""
            roles:
              base: {commands: {c: {run: [a, b], creates: /c, user: base, env: {A: base, B: base}}}}
              web: {roles: [base], commands: {c: {user: web, env: {B: web}}}}
            nodes:
              n: {roles: [web, base], commands: {c: {run: [z], env: {C: node}}}}
            """)
            .getCommand();
    assertThat(command.getRunList()).containsExactly("z");
    assertThat(command.getUser()).isEqualTo("web");
    assertThat(command.getEnvMap()).isEqualTo(Map.of("A", "base", "B", "web", "C", "node"));
  }

  @Test
  void twoRolesGiveOneUserAKeyEachExclusively() {
    Resource user =
        only(
            """
            roles:
              a: {users: {ops: {ssh_keys: [ssh-rsa AAAA], ssh_keys_exclusive: true, groups: a, tags: a}}}
              b:
                users:
                  ops:
                    ssh_keys: [{file: ~/.ssh/id_ed25519.pub}, ssh-rsa AAAA]
                    ssh_keys_exclusive: yes
                    groups: [b]
                    tags: [b]
            nodes: {n: {roles: [a, b]}}
            """);
    assertThat(user.getUser().getSshKeysList()).containsExactly("ssh-rsa AAAA", KEY);
    assertThat(user.getUser().getGroupsList()).containsExactly("a", "b");
    assertThat(user.getTagsList()).containsExactly("a", "b");
  }

  @Test
  void unrelatedRolesThatDisagreeAreBothNamedUnlessTheNodeDecides() {
    String roles =
        """
        roles:
          a: {files: {/f: {mode: 644, owner: x}}}
          b: {files: {/f: {mode: 0644, owner: y}}}
        """;
    assertThat(problem(roles + "nodes: {n: {roles: [a, b]}}"))
        .startsWith(
            "drover.yaml:5:39: roles `a` (drover.yaml:4:38) and `b` disagree on `owner` of file:/f");
    assertThat(
            only(roles + "nodes: {n: {roles: [a, b], files: {/f: {owner: z}}}}")
                .getFile()
                .getOwner())
        .isEqualTo("z");
  }

  @Test
  void spellingsOfOneIdentityAreOneResource() {
    assertThat(
            ids(
                state(
                    """
                    roles: {a: {modules: [dm-crypt], services: [ssh], directories: [/srv/]}}
                    nodes: {n: {roles: a, modules: [dm_crypt], services: [ssh.service], directories: /srv}}
                    """)))
        .containsExactly("module:dm-crypt", "directory:/srv/", "service:ssh");
  }

  @Test
  void aFieldDisplacesItsRivalFromALowerLayerWhichIsNeverRendered() {
    write("own", "the node's");
    assertThat(
            textOf(
                only(
                    """
                    roles: {a: {files: {/f: {content: "{{ undefined }}"}}}}
                    nodes: {n: {roles: a, files: {/f: {source: own}}}}
                    """)))
        .isEqualTo("the node's");
  }

  @Test
  void whenIsOverriddenAndInheritedLikeAnyField() {
    assertThat(
            ids(
                state(
                    """
                    roles:
                      a:
                        packages: {refused: {}, tuned: {when: false}, asked: {when: false}, shared: {when: false}}
                      b: {packages: [shared]}
                    nodes:
                      n:
                        roles: [a, b]
                        packages: {refused: {when: false}, tuned: {hold: true}, asked: {}}
                    """)))
        .containsExactly("package:asked", "package:shared");
  }

  @Test
  void aFalseRoleTakesTheRolesThatOnlyItLists() {
    assertThat(
            ids(
                state(
                    """
                    roles:
                      suse: {when: facts.os.family == 'suse', roles: [inner, shared], packages: a}
                      inner: {packages: b}
                      shared: {packages: c}
                    nodes: {n: {roles: [suse, shared]}}
                    """)))
        .containsExactly("package:c");
  }

  @Test
  void rolesThatListEachOtherAreNamed() {
    assertThat(problem("roles: {a: {roles: b}, b: {roles: a}}\nnodes: {n: {roles: a}}"))
        .contains("roles list each other: a -> b -> a");
  }

  @Test
  void aMisspeltRoleGetsTheNearest() {
    assertThat(problem("roles: {worker: {}}\nnodes: {n: {roles: [wroker]}}"))
        .isEqualTo("drover.yaml:4:21: there is no role `wroker`; did you mean `worker`?");
  }

  @Test
  void aValueNamesTheVariableThatWonAndWhatIsNotKnownIsMarked() {
    List<CompiledNode.Field> fields =
        site("""
            vars: {db: {user: a, group: a}}
            nodes:
              n:
                vars: {db: {user: b}}
                files: {/f: {owner: "{{ db.user }}-{{ db.group }}", when: facts.cpus > 1}}
            """)
            .compile("n", Knowledge.NONE)
            .sources()
            .get(0)
            .fields();
    assertThat(fields)
        .extracting(field -> field.name() + "=" + field.value())
        .containsExactly("when=(known after apply)", "owner=b-a");
    assertThat(fields.get(1).variables())
        .extracting(variable -> variable.name() + " " + variable.position().line())
        .containsExactly("db.user 6", "db.group 3");
  }

  @Test
  void eachValueSaysWhereItCameFrom() {
    CompiledNode node =
        site("""
            roles:
              base:
                users: {ops: {shell: /bin/sh, groups: adm, password_hash: $6$abc}}
            nodes:
              n:
                roles: base
                users: {ops: {groups: [sudo], home: "/home/{{ facts.hostname }}"}}
            """)
            .compile("n", Knowledge.NONE);
    assertThat(node.positions().get("user:ops").line()).isEqualTo(5);
    assertThat(node.sources().get(0).fields())
        .extracting(
            field ->
                "%s=%s %d %s"
                    .formatted(
                        field.name(),
                        field.value(),
                        field.position().line(),
                        field.role().orElse("-")))
        .containsExactly(
            "shell=/bin/sh 5 base",
            "groups[0]=adm 5 base",
            "groups[1]=sudo 9 -",
            "password_hash=(secret) 5 base",
            "home=(known after apply) 9 -");
  }
}
