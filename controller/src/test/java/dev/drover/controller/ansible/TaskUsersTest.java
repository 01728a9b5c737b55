package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What depends on the user that a play or a task runs as. */
final class TaskUsersTest extends ImportFixture {
  private static final String READER =
      "tasks: [copy: {dest: /a, content: \"{{ ansible_user_id }} {{ ansible_facts['env']['HOME'] }}"
          + " {{ ansible_env.XDG_STATE_HOME | default('unset') }}\"}]";

  @ParameterizedTest
  @ValueSource(strings = {"become: true", "remote_user: root", "vars: {ansible_become: yes}"})
  void aPlayOfRootHasRootsFacts(String setting) {
    importPlaybook("- {hosts: all, %s, %s}".formatted(setting, READER));

    assertThat(content("w1", "/a")).isEqualTo("root /root unset");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "become: false",
        "remote_user: ann",
        "become: true, become_user: ann",
        "become: true, gather_facts: false"
      })
  void noOtherPlayHasThem(String setting) {
    importPlaybook("- {hosts: all, %s, %s}".formatted(setting, READER));

    assertThat(refusals()).singleElement().asString().contains("may not gather facts as root");
  }

  @Test
  void norHasOneWhereSomeHostsDiffer() {
    write("group_vars/db.yml", "ansible_become: false");
    importPlaybook("- {hosts: all, become: true, %s}".formatted(READER));

    assertThat(refusals()).singleElement().asString().contains("may not gather facts as root");
  }

  @Test
  void aTildeIsWrittenOutOnlyForRoot() {
    write("group_vars/all.yml", "who: root");
    importTasks(
        """
        - {copy: dest=~/a content=a, become: true}
        - copy: dest=~{{ who }}/b content=b
        - copy: dest=~/c content=c
        - {copy: dest=~rooter/d content=d, become: true}
        """);

    assertThat(refusals()).hasSize(2).allMatch(line -> line.contains("not an absolute path"));
  }

  @Test
  void aUserOwnsWhatItsTasksWrite() {
    importTasks(
        """
        - become: true
          become_user: ann
          block:
            - file: path=/home/ann/.config/app state=directory
            - copy: dest=/home/ann/.config/app/a content=a
            - lineinfile: path=/home/ann/.profile line=a
            - copy: dest=/etc/kept content=a force=no
            - lineinfile: path=/home/ann/new line=a create=yes
        """);

    assertThat(resource("w1", "command:file").getCommand().getUser()).isEqualTo("ann");
    assertThat(resource("w1", "file:/home/ann/.config/app/a").getFile().getOwner())
        .isEqualTo("ann");
    assertThat(run("w1"))
        .containsExactly("command:file", "file:/home/ann/.config/app/a", "line:profile");
    assertThat(refusals()).hasSize(2).allMatch(line -> line.contains("another user than root"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"validate='/home/ann/check %s'", "mode=2755", "mode=g+s"})
  void rootLendsAUsersTaskNoRights(String argument) {
    importTasks(
        "- {copy: \"dest=/a content=a %s\", become: true, become_user: ann}".formatted(argument));

    assertThat(refusals()).hasSize(1);
    assertThat(run("w1")).isEmpty();
  }

  @Test
  void aLinksTargetIsAPathToo() {
    importTasks(
        """
        - {file: src=~/a dest=/a state=link, become: true}
        - file: src=~ann/b dest=/b state=link
        """);

    assertThat(resource("w1", "file:/a").getFile().getLink()).isEqualTo("/root/a");
    assertThat(refusals()).singleElement().asString().startsWith("5: it names a path in a home");
  }
}
