package dev.drover.agent.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.agent.contract.Machine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** bindfs serves /mnt/far from /srv/near, and falls silent when it is stopped. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SilentMountMachineTest {
  private final Host host = new LinuxHost(Path.of("/"), Duration.ofMillis(500));
  private final Machine machine = new Machine();

  @BeforeEach
  void serve() {
    machine.sh(
        """
        rm -rf /srv/near; mkdir -p /srv/near /mnt/far; echo old >/srv/near/file
        systemd-run --collect --unit far bindfs -f -o direct_io /srv/near /mnt/far
        until mountpoint -q /mnt/far; do sleep 0.05; done
        """);
  }

  @AfterEach
  void stopServing() {
    machine.sh(
        "umount -l /mnt/far; systemctl kill -s CONT far || true; systemctl stop far || true");
  }

  @Test
  void aMountThatHasJustAnsweredIsGivenUpAndThenUsedAgain() {
    assertThat(host.readText("/mnt/far/file")).hasValue("old\n");
    signal("STOP");

    assertThatThrownBy(() -> host.read("/mnt/far/file")).hasMessageContaining("does not answer");
    assertThat(host.stat("/srv/near/file")).isPresent();
    assertThat(new LocalDirectories(Path.of("/")).resolve("/mnt/far")).isEmpty();

    signal("CONT");
    assertThat(textOnceItIsBack()).isEqualTo("old\n");
  }

  @Test
  void aReadOfAnOpenFileIsGivenUp() throws IOException {
    try (InputStream in = host.open("/mnt/far/file").orElseThrow()) {
      assertThat(in.read()).isEqualTo('o');
      signal("STOP");

      assertThatThrownBy(in::readAllBytes).hasMessageContaining("umount -l /mnt/far");
    }
  }

  @Test
  void aWriteThatWasGivenUpDoesNotDisturbOneThroughANewMount() {
    CompletableFuture<Void> goOn = new CompletableFuture<>();
    NewFile.Body slow =
        out -> {
          signal("STOP");
          out.write('n');
          goOn.join();
          out.write(new byte[] {'e', 'w'});
        };

    assertThatThrownBy(
            () -> host.write("/mnt/far/file", new NewFile(slow, Attributes.UNCHANGED, "")))
        .hasMessageContaining("does not answer");
    signal("CONT");
    assertThatThrownBy(() -> host.write("/mnt/far/file", NewFile.of("later")))
        .hasMessageContaining("does not answer");

    machine.sh("mkdir -p /mnt/again; mount --bind /mnt/far /mnt/again");
    NewFile.Body overlapping =
        out -> {
          out.write('1');
          goOn.complete(null);
          assertThat(textOnceItIsBack()).isEqualTo("old\n");
          out.write('2');
        };
    host.write("/mnt/again/file", new NewFile(overlapping, Attributes.UNCHANGED, ""));

    assertThat(machine.sh("umount /mnt/again; cat /srv/near/file; ls -A /srv/near"))
        .isEqualTo("12file\n");
  }

  @Test
  void slowWorkOnAMountThatAnswersIsWaitedFor() {
    NewFile.Body slow =
        out -> {
          machine.sh("sleep 3");
          out.write('x');
        };

    host.write("/mnt/far/file", new NewFile(slow, Attributes.UNCHANGED, ""));

    assertThat(machine.sh("cat /srv/near/file")).isEqualTo("x");
  }

  @Test
  void aMountThatComesSilentInTheMidstOfAWalkIsGivenUp() throws Exception {
    ExecutorService walkers = Executors.newCachedThreadPool();
    for (int round = 0; round < 5; round++) {
      String target = "/mnt/silent" + round;
      machine.sh("mkdir " + target);
      List<CompletableFuture<String>> failures = new ArrayList<>();
      for (int walker = 0; walker < 4; walker++) {
        failures.add(CompletableFuture.supplyAsync(() -> lookUntilItFails(target), walkers));
      }

      machine.sh(
          "systemd-run --collect --unit silent sh -c 'exec 3<>/dev/fuse; mount -cin -t fuse -o"
              + " fd=3,rootmode=40000,user_id=0,group_id=0 silent %s; sleep 60'".formatted(target));

      for (CompletableFuture<String> failure : failures) {
        assertThat(failure.get(20, TimeUnit.SECONDS)).contains("does not answer");
      }
      machine.sh("systemctl stop silent; umount -l " + target);
    }
    walkers.shutdown();
  }

  private String lookUntilItFails(String path) {
    try {
      while (true) {
        host.stat(path);
      }
    } catch (HostFailure e) {
      return e.getMessage();
    }
  }

  private String textOnceItIsBack() {
    while (true) {
      try {
        return host.readText("/mnt/far/file").orElseThrow();
      } catch (HostFailure stillShut) {
        host.sleep(Duration.ofMillis(50));
      }
    }
  }

  private void signal(String name) {
    machine.sh("systemctl kill -s " + name + " far; sleep 0.1");
  }
}
