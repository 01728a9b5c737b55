package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.controller.ansible.draft.Finding;
import dev.drover.proto.CommandResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the end-to-end test cannot run in a container, and what is refused. */
final class ModulesTest extends ImportFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          modprobe: name=nbd params="max_part=8"                      | nbd: params: {max_part: "8"}
          yum: name=a,b state=removed                                 | - {name: [a, b], state: absent}
          ansible.builtin.dnf: {name: [a, b=1.2]}                     | - {name: b, version: "1.2"} - a
          action: apt pkg=a                                           | packages: - a
          sysctl: name=vm.a value=yes                                 | vm.a: 1
          mount: path=/m src=LABEL=d fstype=xfs state=mounted         | /m: {source: LABEL=d, type: xfs}
          wait_for: host=db port=5432 state=stopped                   | {tcp: db:5432, timeout: "300s", state: absent}
          get_url: url=http://h/a.sh dest=/opt/ checksum=sha256:http://h/s | /opt/a.sh: {url: http://h/a.sh, checksum: http://h/s}
          unarchive: src=http://h/a.tgz dest=/opt/a remote_src=yes    | /opt/a: {url: http://h/a.tgz}
          deb822_repository: {name: r, uris: http://h, suites: s}     | r: {url: http://h, suites: s}
          yum_repository: name=r baseurl=http://h gpgkey=http://h/k   | r: {url: http://h, key: http://h/k}
          apt_key: url=http://h/k                                     | /etc/apt/trusted.gpg.d/main.asc: {url: http://h/k
          pip: name=tool version=1.2                                  | name: tool, version: "1.2"}
          dnf: name=a allowerasing=yes                                | options: ["--allowerasing"]
          apt_key: url=http://h/k id=7df8b07e                         | not compared with its `id`
          file: path=/a state=directory mode=u=rwX,g=rwXs,o=rx        | /a: {mode: "2775"}
          {modprobe: name=a, register: r, failed_when: r is failed}   | at boot. a: {}
          {group: name=g, when: 0 in ansible_mounts}                 | with only `device`, `mount`
          ^group: name={{ ansible_env.SUDO_USER | d('g') }}^          | so its default counts
          file: path=/etc/cron.d mode=0700                            | directories: /etc/cron.d:
          get_url: url=http://h/a dest=/etc                           | /etc/a: {url
          {copy: dest=/a content=x, no_log: yes}                      | `no_log` hides nothing
          apt: name=a state=latest default_release=b                  | {name: a, version: latest, options: ["--target-release=b"]}
          dnf: name=a enablerepo=b,c                                  | options: ["--enablerepo=b", "--enablerepo=c"]
          get_url: url=http://h/a dest=/a                             | a file that holds anything else is replaced
          seboolean: name=b state=yes persistent=yes                  | run: setsebool -P b on
          file: path=/a state=directory setype=var_t                  | run: chcon --type var_t -- /a
          file: path=/srv/a/b state=directory owner=u                 | parent directory that is missing is made for root
          sysctl: name=vm.a value=1 sysctl_file=/etc/a                | not to its `sysctl_file`
          mount: path=/m src=/dev/b fstype=xfs state=mounted          | also gets `nofail`
          {group: name=g, when: ansible_version.major > 1}            | `ansible_version` is always 2.14
          {script: files/s.sh a "b c" creates=/a}                     | script: ../files/s.sh, args: [a, b c], creates: /a}
          npm: name=@a/b version=1.2.3 global=yes                     | name: "@a/b"
          {group: name=g, when: ansible_fips}                         | facts.probes.ansible_fips.stdout == 'true'
          dnf: name=a exclude=b                                       | options: ["--exclude=b"]
          {group: name=g, when: ansible_connection != 'docker'}       | 'ssh' != 'docker'
          command: rm a removes=a chdir=/srv                          | unless: test ! -e /srv/a
          apt_repository: repo=ppa:a/b                                | repo: ppa:a/b
          seport: ports=80,90-99 proto=tcp setype=a_t                 | ports: "80 90-99"
          {uri: url=http://h/up, register: r, until: r.status == 200} | http: http://h/up
          command: a chdir=/srv creates={{ ansible_hostname }}        | ['/srv', ansible_hostname]
          apt: name=firewalld                                         | shuts the agent's port
          systemd: name=a masked=yes                                  | a: {state: masked}
          command: echo a;b removes=/x                                | {run: [echo, "a;b"], unless: test ! -e /x}
          {shell: a, args: {creates: /a}, become: yes, become_user: u, environment: {K: v}} | env: {K: v} user: u
          {group: name=g, run_once: yes}                              | when: inventory_hostname == 'w1'
          lineinfile: {path: /a, line: no, mode: 0600}                | line: "False"
          """)
  void aTaskBecomes(String task, String written) {
    write("files/s.sh", "true\n");

    importTasks("- " + task);

    assertThat(refusals()).isEmpty();
    assertThat(read("out/roles/main.yaml").replaceAll("\\s+", " ")).contains(written);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          command: make install                                | no guard
          shell: k3s kubectl apply -f x                        | under `clusters`
          command: cilium install                              | under `clusters`
          file: {path: /a, mode: 644}                          | decimal
          lineinfile: path=/a line=b mode=u+x                  | depends on the mode
          file: path=/a mode=g=u                               | depends on the mode
          ufw: state=reloaded                                  | on every run
          pip: name=git+https://h/a                            | a file or a URL
          postgresql_privs: db=a roles=b type=function         | `type: function`
          find: paths=/a age=1d                                | `age`
          {slurp: src=/a, no_log: yes}                         | under `no_log`
          {copy: "dest=/a{{ item }} src={{ item }}", with_fileglob: a*} | more than a `src`
          file: path=/a state=touch recurse=yes                | `recurse: true`
          copy: src=/a/ dest=/b remote_src=yes                 | a folder on the node
          copy: src=a dest=/b remote_src=yes                   | not absolute
          npm: name=a version=next global=yes                  | its `version`
          npm: name=a state=latest global=yes                  | `state: latest`
          locale_gen: {name: [a, b]}                           | is a list
          postgresql_user: name=a password=b                   | in the clear
          postgresql_user: name=a priv=ALL                     | `priv`
          include_role: name=some.collection.role              | a role of a collection
          copy: dest=/a src=missing                            | there is no file `missing`
          copy: dest=relative content=x                        | in a manifest
          copy: dest=/a content={{ lookup('pipe', 'id') }}     | it calls `lookup`
          copy: dest=/a content={{ ansible_date_time.iso }}    | `ansible_date_time`
          copy: dest=/a content={{ vars[inventory_hostname] }} | could be any
          copy: dest=/a content={{ nowhere }}                  | `nowhere` is undefined
          copy: dest=/a content={{ group_names }}              | it lists groups
          service: name=a state=restarted                      | on every run
          {group: name=g, delegate_to: d1}                     | another machine
          {group: name=g, tags: never}                         | its tag
          {file: path=/a, become: yes, become_user: u}         | another user
          {group: name=g, with_sequence: count=2}              | `with_sequence`
          command: rm a removes=a                              | `removes` is not an absolute path
          command: a creates=~/a chdir=/srv                    | `creates` is not an absolute path
          command: a creates=/home/$USER/a                     | has a `$`
          command: a creates=/a* removes=/b                    | two guards
          uri: url=http://h method=POST                        | not just wait
          {uri: url=http://h return_content=yes}  | not just wait
          {uri: url=http://h, register: r, until: r.json.ok}   | not just wait
          {uri: url=http://u:p@h, register: r, until: r is success} | a secret is in its `url`
          uri: url=http://h/flush                              | not just wait
          command: a creates=b-{{ ansible_hostname }}          | not an absolute path
          firewalld: zone=a state=enabled                      | exactly one thing
          firewalld: service=a port=1/tcp state=enabled        | exactly one thing
          apt_key: id=12345678                                 | no `url`
          getent: database=shadow key=a                        | `database: shadow`
          apt_key: keyserver=h                                 | no `id`
          firewalld: zone=a state=present                      | `state: present`
          {command: a creates=/a, become_user: u}              | no `become`
          {file: path=/a mode=0600, ignore_errors: yes}        | an empty one
          {replace: path=/a regexp=a owner=u, failed_when: no} | an empty one
          get_url: {url: "http://h/a?b=c", dest: /opt/}        | the whole path
          {authorized_key: "user=a key={{ item }} exclusive=yes", loop: [a, b]} | the one before
          get_url: url=http://localhost/a dest=/a              | the node itself
          ini_file: path=/a option=b value=c exclusive=no      | `exclusive: false`
          git: repo=https://u:p@h/r dest=/a                    | a secret is in its `repo`
          cron: name=a job=b insertafter=c                     | `insertafter`
          mysql_db: name=a state=import target=/a              | `state: import`
          copy: dest=/a content={{ lookup('file', 'none') }}   | no file `none`
          copy: dest=/a content={{ services['a'].state }}      | `services`
          copy: dest=/a content={{ ansible_selinux.type }}     | `ansible_selinux`
          assert: that=nowhere                                 | so it stops no later task
          reboot:                                              | whether or not
          community.docker.docker_container: name=a            | no resource for
          """)
  void aTaskWhoseMeaningWouldChangeIsListedAndStaysAsAComment(String task, String reason) {
    importTasks("- " + task);

    assertThat(refusals()).singleElement().asString().startsWith("4: ").contains(reason);
    assertThat(read("out/roles/main.yaml"))
        .contains(
            "# Not translated, ",
            "site.yml:4: ",
            "# Next: ",
            "#   " + task.replaceAll("^\\{|:.*", "") + ":");
    assertThat(run("w1")).isEmpty();
  }

  @Test
  void anArchiveComesFromTheTaskThatBroughtIt() {
    importTasks(
        """
        - {get_url: url=http://h/web.tgz dest=/a.tgz, when: inventory_hostname != 'd1'}
        - {get_url: url=http://h/db.tgz dest=/a.tgz, when: inventory_hostname == 'd1'}
        - unarchive: src=/a.tgz dest=/opt/a remote_src=yes
        """);

    assertThat(refusals()).isEmpty();
    assertThat(read("out/roles/main.yaml").replaceAll("\\s+", " "))
        .contains(
            "{name: /opt/a, when: inventory_hostname != 'd1', url: http://h/web.tgz}",
            "{name: /opt/a, when: inventory_hostname == 'd1', url: http://h/db.tgz}");
  }

  @Test
  void aCommandThatKeepsPathsGivesWayToWhatItWouldUndo() {
    importTasks(
        """
        - file: path=/a recurse=yes owner=u
        - copy: dest=/a/b content=x owner=root
        - file: path=/c recurse=yes owner=u
        - copy: dest=/c/d content=x owner=u
        - copy: src=/e.sample dest=/e remote_src=yes
        - lineinfile: path=/e line=x
        - copy: src=/f.sample dest=/f remote_src=yes force=no
        - lineinfile: path=/f line=x
        """);

    assertThat(refusals())
        .extracting(refusal -> refusal.replaceFirst(";.*", ""))
        .containsExactly(
            "4: it and site.yml:5 would undo each other",
            "8: it and site.yml:9 would undo each other");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "../templates/"})
  void factsChooseTheFirstTemplateThatExists(String way) {
    write("roles/r/templates/Debian/t.j2", "{{ role_name }} of {{ role_path | basename }}");
    write("roles/r/templates/other/t.j2", "other");
    write(
        "roles/r/tasks/main.yml",
        """
        - template: src={{ item }} dest=/t
          with_first_found: ["%1$s{{ ansible_os_family }}/t.j2", %1$sother/t.j2]
        """
            .formatted(way));

    importPlaybook("- {hosts: all, roles: [r]}");

    assertThat(content("w1", "/t")).isEqualTo("r of r");
    assertThat(
            state("w1", knowing("redhat"))
                .getResources(0)
                .getFile()
                .getData()
                .getInline()
                .toStringUtf8())
        .isEqualTo("other");
  }

  @Test
  void aScriptGetsItsArgumentsAsWrittenAndAnOmittedOneEmpty() {
    importTasks(
        """
        - postgresql_user: {name: u, password: "{{ unset | default(omit) }}"}
        - copy: {src: /a, dest: /b, remote_src: yes, mode: 0640}
        """);

    assertThat(resource("w1", "command:postgresql-user").getCommand().getEnvMap())
        .containsEntry("password", "");
    assertThat(resource("w1", "command:copy").getCommand().getEnvMap())
        .containsEntry("mode", "0640");
  }

  @Test
  void aFileThatOnlyValidationMissesIsNamed() {
    write("group_vars/all.yml", "upload: gone");
    write("files/a", "a");

    importTasks(
        """
        - {copy: "src={{ upload }} dest=/a.tgz", when: upload != 'gone'}
        - unarchive: src=/a.tgz dest=/opt/a remote_src=yes
        """);

    assertThat(refusals()).singleElement().asString().contains("files/gone does not exist");
  }

  @Test
  void aSecondTreeDoesNotTakeThePlaceOfTheFirst() {
    write("files/one/a", "a");
    write("files/two/b", "b");

    importTasks(
        """
        - unarchive: src=http://h/a.tgz dest=/opt remote_src=yes
        - unarchive: src=http://h/b.tgz dest=/opt remote_src=yes
        - copy: src=one/ dest=/srv/app
        - copy: src=two/ dest=/srv/app
        """);

    assertThat(refusals()).hasSize(2).allMatch(line -> line.matches("[57]: it adds to .*"));
    assertThat(read("out/roles/main.yaml")).contains("url: http://h/a.tgz", "files/one");
  }

  @Test
  void anExclusiveKeyDoesNotKeepEarlierOnes() {
    importTasks(
        """
        - authorized_key: {user: a, key: KEYl}
        - authorized_key: {user: a, key: KEYm, exclusive: yes}
        - authorized_key: {user: b, key: KEYl, exclusive: yes}
        - authorized_key: {user: b, key: KEYm}
        """
            .replace(
                "KEY",
                "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJ"));

    assertThat(refusals()).singleElement().asString().startsWith("5: it removes the keys");
  }

  @Test
  void aCommandRunsAsTheUserThatTheConfigurationNames() {
    write("ansible.cfg", "[privilege_escalation]\nbecome = yes\nbecome_user = app\n");

    importTasks(
        """
        - {name: a, command: a creates=/a}
        - {name: b, command: b creates=/b, become_user: db}
        """);

    assertThat(resource("w1", "command:a").getCommand().getUser()).isEqualTo("app");
    assertThat(resource("w1", "command:b").getCommand().getUser()).isEqualTo("db");
  }

  @Test
  void nothingReactsToAChangeThatChangedWhenDecides() {
    importTasks(
        """
        - {command: a creates=/a, register: a, changed_when: "'new' in a.stdout"}
        - {command: b, when: a is changed}
        """);

    assertThat(refusals()).singleElement().asString().startsWith("5: it reads the result");
  }

  @Test
  void aModeThatAVariableGivesAsADecimalNumberIsRefused() {
    write("group_vars/all.yml", "{decimal: 420, octal: 0644, text: '644'}");

    importTasks(
        """
        - file: {path: /b, mode: "{{ decimal }}"}
        - file: {path: /c, mode: "{{ octal }}"}
        - file: {path: /d, mode: "{{ text }}"}
        """);

    assertThat(refusals()).singleElement().asString().startsWith("4: ").contains("decimal");
  }

  @Test
  void aQuestionThatRootAsksIsNotLeftToAnotherUser() {
    importTasks(
        """
        - {command: grep -q a /etc/shadow, register: a, changed_when: false, failed_when: false}
        - {command: mend, when: a.rc != 0, become: yes, become_user: u}
        """);

    assertThat(refusals()).last().asString().startsWith("5: root asks");
  }

  @Test
  void aRebootThatThePackageManagerAsksForIsDroversOwn() {
    importTasks(
        """
        - {stat: path=/var/run/reboot-required, register: flag}
        - {reboot: , when: flag.stat.exists}
        """);

    assertThat(read("out/roles/main.yaml"))
        .contains("reboot: if-required")
        .doesNotContain("probes");
    assertThat(findings.tasks()).allMatch(task -> task.fate() == Finding.Fate.TRANSLATED);
  }

  @Test
  void aProbeThatItsOwnTaskWouldFlipIsRefused() {
    importTasks(
        """
        - {stat: path=/opt/app/bin, register: app}
        - {unarchive: src=http://h/a.tgz dest=/opt/app remote_src=yes, when: not app.stat.exists}
        """);

    assertThat(refusals()).singleElement().asString().contains("one run would undo the last");
  }

  @Test
  void soIsOneThatALaterTaskWouldFlip() {
    importTasks(
        """
        - {stat: path=/installed, register: done}
        - {copy: dest=/etc/app content=x, when: not done.stat.exists}
        - {name: install, command: install, when: not done.stat.exists}
        """);

    assertThat(refusals())
        .singleElement()
        .asString()
        .startsWith("5: ")
        .contains("one run would undo the last");
    assertThat(resource("w1", "command:install").getCommand().getCreates()).isEqualTo("/installed");
  }

  @Test
  void aCommandsAnswerMayDecideOnWhatItDoesNotAskAbout() {
    importTasks(
        """
        - {command: grep -q a /etc/app, register: found, changed_when: false, failed_when: false}
        - {copy: dest=/etc/other content=x, when: found.rc == 0}
        - {copy: dest=/etc/app content=a, when: found.rc != 0}
        """);

    assertThat(read("out/roles/main.yaml"))
        .contains("found: {run: grep -q a /etc/app}", "when: facts.probes.found.rc == 0");
    assertThat(refusals()).singleElement().asString().startsWith("6: ");
  }

  @Test
  void aTemplateMayReadAnAnswer() {
    write("templates/a.j2", "{{ _version.stdout }}\n");

    importTasks(
        """
        - {command: app --version, register: _version, changed_when: false}
        - template: src=a.j2 dest=/a
        """);

    assertThat(read("out/roles/main.yaml"))
        .contains("version: {run: app --version, required: true}");
    assertThat(read("out/roles/main/adapted/a.j2"))
        .isEqualTo("{{ facts.probes.version.stdout }}\n");
  }

  @Test
  void aProgramThatIsYetToBeInstalledCannotAnswerIfItsFailureIsAnAnswer() {
    importTasks(
        """
        - apt: name=app
        - {command: app-server -V, register: version, changed_when: false, failed_when: false}
        - copy: dest=/a content={{ version.stdout }}
        """);

    assertThat(refusals())
        .hasSize(2)
        .last()
        .asString()
        .contains("needs what the manifest installs");
  }

  @Test
  void whatLeansOnARefusedTaskIsRefusedToo() {
    write("vars/a.yml", "included: 1");

    importTasks(
        """
        - {uri: url=http://h method=POST, register: answer}
        - set_fact: {version: "{{ answer.json }}"}
        - copy: dest=/a content="{{ version | default(1) }}"
        - {include_vars: vars/a.yml, when: answer.status == 200}
        - copy: dest=/b content="{{ included | default(2) }}"
        - block: [group: name=g]
          rescue: [group: name=rescued]
        """);

    assertThat(refusals())
        .map(line -> line.replaceFirst(":.*", ""))
        .containsExactly("4", "5", "6", "7", "8", "10");
    assertThat(run("w1")).containsExactly("group:g");
  }

  @Test
  void aTemplateBringsWhatItIncludesAndLosesItsBlocks() {
    write(
        "roles/app/templates/a.j2",
        "{% block top %}\ntop\n{% endblock %}\n{% include 'part.j2' %}\n");
    write("roles/app/templates/part.j2", "{{ x }}\n");
    write("roles/app/tasks/main.yml", "- {template: src=a.j2 dest=/a, vars: {x: part}}");

    importPlaybook("- {hosts: all, roles: [app]}");

    assertThat(content("w1", "/a")).isEqualTo("top\npart\n");
  }

  @Test
  void aDownloadThatIsEditedOrGuardedByItsOwnPathIsWrittenOnce() {
    importTasks(
        """
        - get_url: url=http://h/a.repo dest=/a.repo
        - ini_file: path=/a.repo section=a option=enabled value=0
        - {stat: path=/b, register: b}
        - {get_url: url=http://h/b dest=/b, when: not b.stat.exists}
        """);

    assertThat(refusals()).isEmpty();
    assertThat(read("out/roles/main.yaml"))
        .contains("{url: http://h/a.repo, overwrite: false}", "{url: http://h/b, overwrite: false}")
        .doesNotContain("probes", "is replaced");
  }

  @Test
  void aFileThatIsWrittenOnceDoesNotTakeThePlaceOfAnEarlierOne() {
    importTasks(
        """
        - copy: dest=/a content=first
        - copy: dest=/a content=second force=no
        - copy: dest=/b content=first force=no
        - copy: dest=/b content=second
        """);

    assertThat(refusals()).singleElement().asString().startsWith("5: ");
    assertThat(content("w1", "/b")).isEqualTo("second");
    assertThat(resource("w1", "file:/b").getFile().hasOverwrite()).isFalse();
  }

  @Test
  void twoPatternsThatFindOneLineAreListed() {
    importTasks(
        """
        - lineinfile: path=/a regexp=^Port line="Port 1"
        - lineinfile: path=/a regexp=^#?Port line="Port 2"
        - lineinfile: path=/b regexp=^Por line="Port 3"
        """);

    assertThat(findings.tasks()).map(task -> task.notes().size()).containsExactly(0, 1, 0);
  }

  @Test
  void aModulesArgumentsReachItsScriptOnlyThroughTheEnvironment() {
    write("group_vars/all.yml", "word: \"'; DROP $(x)\"");

    importTasks("- {name: u, mysql_user: {name: a, password: '{{ word }}'}}");

    CommandResource command = resource("w1", "command:u").getCommand();
    assertThat(command.getEnvMap()).containsEntry("password", "'; DROP $(x)");
    assertThat(command.getEnvOrThrow("script")).contains("make_user() {");
    assertThat(command.getRunList()).containsExactly("sh", "-c", "eval \"$script\"; make_user");
  }

  @Test
  void aLoopCopiesIntoADirectoryThatAnEarlierTaskMade() {
    write("files/a", "a");
    importTasks(
        "- file: path=/keys state=directory\n- {copy: 'src={{ item }} dest=/keys', loop: [a]}");

    assertThat(run("w1")).containsExactly("directory:/keys", "file:/keys/a");
  }
}
