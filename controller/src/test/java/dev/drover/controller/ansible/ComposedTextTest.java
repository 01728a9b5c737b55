package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Modules whose arguments become parts of one line or path. */
final class ComposedTextTest extends ImportFixture {
  private static final String LISTED = "- mount: path=/m src=tmpfs fstype=tmpfs state=present\n";
  private static final String MOUNTED = LISTED.replace("present", "mounted");

  @Test
  void anOmittedArgumentHasItsDefault() {
    importTasks(
        """
        - mount: {path: /m, src: tmpfs, fstype: tmpfs, opts: "{{ o | default(omit) }}", state: present}
        - yum_repository: {name: r, baseurl: "http://h", file: "{{ f | default(omit) }}"}
        """);

    assertThat(resource("w1", "line:fstab").getLine().getLine())
        .isEqualTo("tmpfs /m tmpfs defaults 0 0");
    assertThat(resource("w1", "line:repository baseurl").getLine().getPath())
        .isEqualTo("/etc/yum.repos.d/r.repo");
  }

  @Test
  void anItemThatOmitsAChoiceDoesNotGetAnothersWord() {
    importTasks(
        """
        - sudoers: {name: "{{ item.name }}", user: u, commands: ALL, runas: "{{ item.as | default(omit) }}"}
          loop: [{name: a, as: bob}, {name: b}]
        """);

    assertThat(refusals()).singleElement().asString().contains("`runas` is not the same");
  }

  @Test
  void aCommaWithinAnItemOfAListStays() {
    write("group_vars/all.yml", "{list: ['/a -o x\\,y', /b], text: '/a,/b'}");
    importTasks(
        """
        - sudoers: {name: a, user: u, commands: "{{ list }}"}
        - sudoers: {name: b, group: g, commands: "{{ text }}", nopassword: false}
        """);

    assertThat(content("w1", "/etc/sudoers.d/a")).isEqualTo("u ALL=NOPASSWD: /a -o x\\,y, /b\n");
    assertThat(content("w1", "/etc/sudoers.d/b")).isEqualTo("%g ALL= /a, /b\n");
  }

  @Test
  void aLineOfFstabGivesWayToALaterMount() {
    importTasks(LISTED + MOUNTED);

    assertThat(run("w1")).containsExactly("mount:/m");
  }

  @Test
  void andToAnEarlierOne() {
    importTasks(MOUNTED + LISTED);

    assertThat(run("w1")).containsExactly("mount:/m");
  }
}
