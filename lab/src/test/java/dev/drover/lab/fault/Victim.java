package dev.drover.lab.fault;

import dev.drover.lab.rig.Container;
import dev.drover.lab.rig.Job;
import dev.drover.lab.rig.Lab;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A container with the {@link Workload}, and what can be done to its agent. */
public record Victim(Container node) {
  public static final String STATE = "/var/lib/drover-agent";

  public Victim {
    Workload.prepare(node);
  }

  /** The folders in which an apply makes and deletes files, as the lab sees them. */
  public List<Path> folders() {
    String root = "containers/" + node.name() + "/root";
    return Stream.of(STATE, STATE + "/chunks", STATE + "/reports", Workload.FOLDER)
        .map(folder -> Lab.folder().resolve(root + folder))
        .toList();
  }

  /** The agent's process, which the lab can kill with no delay. */
  public ProcessHandle agent() {
    String cgroup = "/sys/fs/cgroup/" + node.name();
    return Job.run(
            "find",
            cgroup,
            "-path",
            "*/drover-agent.service/cgroup.procs",
            "-exec",
            "cat",
            "{}",
            "+")
        .out()
        .lines()
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .filter(process -> process.info().command().orElse("").endsWith("/java"))
        .findFirst()
        .orElseThrow();
  }

  /** Restarts the agent with these lines added to its service, in place of any earlier ones. */
  public void restartAgentWith(String... lines) {
    node.shell(
        """
        mkdir -p /run/systemd/system/drover-agent.service.d
        echo '[Service]\n%s' >/run/systemd/system/drover-agent.service.d/fault.conf
        systemctl daemon-reload
        systemctl restart drover-agent
        """
            .formatted(String.join("\n", lines)));
    node.awaitAgent();
  }
}
