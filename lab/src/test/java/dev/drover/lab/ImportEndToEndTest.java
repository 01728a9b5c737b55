package dev.drover.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.rig.Container;
import dev.drover.lab.rig.Lab;
import dev.drover.lab.rig.Outcome;
import dev.drover.lab.rig.Site;
import dev.drover.lab.rig.Steps;
import java.net.URISyntaxException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Ansible runs a playbook on one container, and Drover its import on another. */
@Tag("container")
final class ImportEndToEndTest {
  private static final String TOKEN = "s3cret-token";

  /**
   * Each tool has its own file for sysctls, its own layout of fstab, its own order of new groups
   * and its own sign for no password. Ansible also sets a pretty host name.
   */
  private static final String STATE =
      """
      find /etc /home /opt /srv /usr/local /var/lib/shop /var/lib/changes /run/shop.started \\
          /run/lab-daemon.reloaded ! -path '*drover*' ! -name '*-' ! -name machine-id \\
          ! -name sysctl.conf ! -name fstab ! -name machine-info \\
          ! -name group ! -name '*shadow' ! -path '/etc/systemd/network/*' | sort |
        while read -r path; do
          printf '%s ' "$(stat -c '%N %F %a %U %G' "$path")"
          if [ -f "$path" ] && [ ! -L "$path" ]; then sed 's/\\bn[12]\\b/NODE/g' "$path" | cksum; else echo; fi
        done
      cat /etc/group /etc/gshadow /etc/app.ini
      sed 's/:[!*]:/:none:/' /etc/shadow
      dpkg-query --show --showformat '${Package} ${Version} ${Status}\\n'
      systemctl list-unit-files --no-legend
      systemctl show --property Id,ActiveState shop lab-daemon dpkg-db-backup.timer
      echo GET tzdata/Zones/Asia | debconf-communicate
      sysctl net.ipv4.ip_forward
      findmnt --noheadings /var/cache/shop
      findmnt --noheadings --fstab /var/cache/shop
      hostname | sed 's/n[12]/NODE/'
      """;

  @RegisterExtension final Site site = new Site();
  private Comparison pair;

  @TestFactory
  Stream<DynamicTest> aPlaybookAndItsImport() throws URISyntaxException {
    pair = Comparison.of(site, "/import");
    layOut();
    Steps step = new Steps(site::transcript);
    return Stream.of(
        step.of("every task is translated, and no secret is written", this::importAll),
        step.of("files, users, packages and services end up the same", this::compare),
        step.of("what Ansible set up lacks only Drover's own files", this::planOnAnsibles),
        step.of("a second apply changes nothing", pair::assertASecondApplyChangesNothing));
  }

  private void layOut() {
    site.write("password", "open sesame\n");
    site.write("group_vars/web/vault.yml", "vault_shop_token: " + TOKEN + "\n");
    site.write("themes/dark/style.css", "body { background: black }\n");
    site.setEnvironment("ANSIBLE_VAULT_PASSWORD_FILE", site.path("password").toString());
    site.shell(
        """
        tar --owner root --group root -czf roles/shop/files/themes.tar.gz themes
        ansible-vault encrypt group_vars/web/vault.yml </dev/null 2>&1 | cat
        """);
    for (Container node : pair.both()) {
      // Through systemd, Ansible resets the mode of the one, and leaves the other out of date.
      node.shell("chmod 644 /etc/hostname; rm /etc/timezone");
      // Ansible's modules for apt need its Python binding, which the lab's repository lacks.
      site.shell(
          "dpkg-query --listfiles python3-apt | grep -E '^/usr/(lib/python3|share/python-apt)/' | "
              + "tar --create --no-recursion --files-from - | tar --extract --directory '%s'"
                  .formatted(Lab.folder().resolve("containers/" + node.name() + "/root")));
    }
  }

  private void importAll() {
    assertThat(pair.importAll()).isGreaterThanOrEqualTo(70);
    assertThat(site.shell("grep -rl " + TOKEN + " . || true")).isEmpty();
  }

  private void compare() {
    pair.assertSameAfterARun(STATE);

    assertThat(pair.drovers().read("/run/shop.started"))
        .isEqualTo("port=8081\nworkers=8\nlabel=shop\ntoken=" + TOKEN + "\ncache=large");
  }

  private void planOnAnsibles() {
    Outcome plan = pair.planOnAnsibles();

    assertThat(plan.ids("n1", "pending"))
        .as("%s", plan.json())
        .containsExactly("sysctl:net.ipv4.ip_forward");
    assertThat(plan.ids("n1", "unchanged")).hasSizeGreaterThan(40);
  }
}
