package dev.drover.controller.cluster.lifecycle;

import com.google.common.collect.ImmutableMap;
import com.google.common.net.HostAndPort;
import com.google.gson.Gson;
import dev.drover.common.Failure;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.cluster.Addons;
import dev.drover.controller.cluster.Api;
import dev.drover.controller.cluster.Distribution;
import dev.drover.controller.cluster.Installation;
import dev.drover.controller.cluster.Member;
import dev.drover.controller.cluster.Notes;
import dev.drover.controller.cluster.Operation;
import dev.drover.controller.cluster.Phase;
import dev.drover.controller.cluster.Program;
import dev.drover.controller.cluster.Setup;
import dev.drover.controller.cluster.Shell;
import dev.drover.proto.Content;
import dev.drover.proto.Executed;
import dev.drover.proto.Facts;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Machines and a Kubernetes in memory, on which the controller can be killed at any step. Like the
 * real ones, they found a second cluster when told to, and refuse a name that is still taken.
 */
final class FakeMachines implements Parts, Reach {
  /** The controller's death. */
  static final class Killed extends Error {
    private static final long serialVersionUID = 1L;
  }

  final List<String> log = new ArrayList<>();
  final Map<String, Installation> installed = new TreeMap<>();
  final Set<String> voters = new TreeSet<>();
  final Map<String, String> nodeObjects = new TreeMap<>();
  final Map<String, Map<String, String>> labels = new HashMap<>();
  final Set<String> cordoned = new TreeSet<>();
  final Set<String> unreachable = new HashSet<>();
  final Set<String> breaksOnRestart = new HashSet<>();
  final Set<String> notReady = new HashSet<>();
  final Map<String, String> fixed = new HashMap<>();
  int foundings;
  Runnable duringCheck = () -> {};
  Runnable duringDrain = () -> {};
  Runnable duringStage = () -> {};
  Runnable duringJoin = () -> {};

  private final Map<String, Installation> staged = new HashMap<>();
  private int momentsToLive = Integer.MAX_VALUE;

  /** Each change has two moments: just before it, and just after. */
  synchronized void killAfter(int moments) {
    momentsToLive = moments;
  }

  @Override
  public Distribution distribution(Setup setup) {
    return new FakeDistribution(setup);
  }

  @Override
  public Addons addons(Setup setup, Distribution distribution, Notes notes) {
    return new NoAddons();
  }

  @Override
  public Shell shell(String node) {
    return new FakeShell(node);
  }

  @Override
  public Optional<String> address(String node) {
    return Optional.of(node + ".test");
  }

  private synchronized void change(String node, String what, Runnable effect) {
    reach(node);
    if (--momentsToLive < 0) {
      throw new Killed();
    }
    effect.run();
    log.add(what);
    if (--momentsToLive < 0) {
      throw new Killed();
    }
  }

  private synchronized <T> T look(String node, Supplier<T> answer) {
    reach(node);
    return answer.get();
  }

  private void reach(String node) {
    if (momentsToLive < 0) {
      throw new Killed();
    }
    if (unreachable.contains(node)) {
      throw new SessionLost(node + " does not answer", null);
    }
  }

  private boolean isUp(String node) {
    return !unreachable.contains(node)
        && installed.containsKey(node)
        && installed.get(node).isRunning();
  }

  private void start(String node) {
    Installation next = staged.get(node);
    installed.put(
        node,
        new Installation(!breaksOnRestart.contains(node), next.version(), next.configuration()));
    nodeObjects.put(node, next.version());
  }

  private Map<String, Object> nodeObject(String node) {
    return Map.of(
        "metadata", Map.of("name", node, "labels", labels.getOrDefault(node, Map.of())),
        "spec", Map.of("unschedulable", cordoned.contains(node)),
        "status",
            Map.of(
                "nodeInfo", Map.of("kubeletVersion", nodeObjects.get(node)),
                "conditions",
                    List.of(
                        Map.of(
                            "type",
                            "Ready",
                            "status",
                            isUp(node) && !notReady.contains(node) ? "True" : "Unknown"))));
  }

  private final class FakeDistribution implements Distribution {
    private final Setup setup;

    FakeDistribution(Setup setup) {
      this.setup = setup;
    }

    @Override
    public void requireSupported() {
      duringCheck.run();
    }

    @Override
    public Optional<Installation> observe(Member member) {
      return look(member.name(), () -> Optional.ofNullable(installed.get(member.name())));
    }

    @Override
    public String configuration(Member member) {
      return "endpoint " + setup.definition().getEndpoint();
    }

    @Override
    public Map<String, String> fixedSettings() {
      return ImmutableMap.<String, String>builder()
          .put("pod_cidr", setup.definition().getPodCidr())
          .putAll(fixed)
          .buildOrThrow();
    }

    @Override
    public void stage(Member member) {
      duringStage.run();
      Installation next =
          new Installation(true, setup.definition().getVersion(), configuration(member));
      change(member.name(), "stage", () -> staged.put(member.name(), next));
    }

    @Override
    public void init(Member server) {
      String node = server.name();
      change(
          node,
          "init " + node,
          () -> {
            if (!installed.containsKey(node)) {
              foundings++;
              voters.add(node);
              start(node);
            }
          });
    }

    @Override
    public void join(Member member, Optional<Member> peer) {
      duringJoin.run();
      String node = member.name();
      change(
          node,
          "join " + node,
          () -> {
            if (installed.containsKey(node)) {
              return;
            }
            if (nodeObjects.containsKey(node)
                || voters.contains(node)
                || breaksOnRestart.contains(node)) {
              throw new Failure(node + " was not let in", "look");
            }
            if (member.isServer()) {
              voters.add(node);
            }
            start(node);
          });
    }

    @Override
    public void activate(Member member) {
      change(member.name(), "restart " + member.name(), () -> start(member.name()));
    }

    @Override
    public Optional<String> trouble(Member server) {
      return look(
          server.name(),
          () -> {
            boolean quorum =
                2 * voters.stream().filter(FakeMachines.this::isUp).count() > voters.size();
            return quorum && isUp(server.name()) && voters.contains(server.name())
                ? Optional.empty()
                : Optional.of("its API is down");
          });
    }

    @Override
    public void expel(String node, boolean wasServer, Member peer) {
      change(peer.name(), "expel " + node, () -> voters.remove(node));
    }

    @Override
    public void uninstall(Shell shell) {
      String node = shell.node();
      change(
          node,
          "uninstall " + node,
          () -> {
            installed.remove(node);
            staged.remove(node);
          });
    }

    @Override
    public Program kubectl(Member server) {
      return Program.of("kubectl");
    }

    @Override
    public String kubeconfigPath() {
      return "/admin.conf";
    }

    @Override
    public HostAndPort apiFromNodes() {
      return HostAndPort.fromParts("127.0.0.1", 6443);
    }

    @Override
    public String unit(Member member) {
      return "fake";
    }

    @Override
    public String snapshot(Member server) {
      change(server.name(), "snapshot", () -> {});
      return "/snapshot";
    }

    @Override
    public List<Phase> restore(Content snapshot) {
      Runnable check =
          () -> {
            if (snapshot.getInline().isEmpty()) {
              throw new Failure("this is no snapshot", "look");
            }
          };
      String first = setup.servers().get(0).name();
      return List.of(
          Phase.of("check", check), Phase.of("reset", () -> change(first, "reset", () -> {})));
    }
  }

  private final class FakeShell implements Shell {
    private final String node;

    FakeShell(String node) {
      this.node = node;
    }

    @Override
    public String node() {
      return node;
    }

    @Override
    public Facts facts() {
      return Facts.getDefaultInstance();
    }

    @Override
    public Executed attempt(Program program) {
      List<String> words = program.request().getArgumentsList();
      String out =
          switch (words.get(0)) {
            case "kubectl" -> kubectl(words.subList(1, words.size()));
            case "journalctl" -> "the last line of " + node;
            case "cat" ->
                """
                clusters: [{name: default, cluster: {certificate-authority-data: Q0E=}}]
                users: [{user: {client-certificate-data: Q0VSVA==, client-key-data: S0VZ, exec: x}}]
                """;
            case "systemctl" -> {
              Installation old = installed.get(node);
              Installation up =
                  new Installation(
                      !breaksOnRestart.contains(node), old.version(), old.configuration());
              change(node, "start " + node, () -> installed.put(node, up));
              yield "";
            }
            default -> throw new AssertionError(program);
          };
      return Executed.newBuilder().setStdout(out).build();
    }

    @Override
    public void put(String path, Content content, int mode) {
      throw new AssertionError("only a distribution puts files");
    }

    @Override
    public void fetch(String path, OutputStream out) {
      throw new AssertionError("snapshots are tested on real machines");
    }

    private String kubectl(List<String> words) {
      String last = words.get(words.size() - 1);
      switch (words.get(0)) {
        case "get" -> {
          return look(node, () -> get(last));
        }
        case "drain" -> {
          change(node, "drain " + words.get(1), () -> cordoned.add(words.get(1)));
          duringDrain.run();
        }
        case "uncordon" -> change(node, "uncordon " + last, () -> cordoned.remove(last));
        case "delete" ->
            change(
                node,
                "delete " + words.get(2),
                () -> {
                  nodeObjects.remove(words.get(2));
                  cordoned.remove(words.get(2));
                });
        case "label" ->
            change(node, "label", () -> label(words.get(2), words.subList(5, words.size())));
        default -> throw new AssertionError(words);
      }
      return "";
    }

    private String get(String name) {
      if (name.equals("nodes")) {
        return new Gson()
            .toJson(
                Map.of("items", nodeObjects.keySet().stream().map(n -> nodeObject(n)).toList()));
      }
      return nodeObjects.containsKey(name) ? new Gson().toJson(nodeObject(name)) : "";
    }

    private void label(String name, List<String> edits) {
      Map<String, String> own = labels.computeIfAbsent(name, key -> new TreeMap<>());
      for (String edit : edits) {
        int equals = edit.indexOf('=');
        if (equals < 0) {
          own.remove(edit.substring(0, edit.length() - 1));
        } else {
          own.put(edit.substring(0, equals), edit.substring(equals + 1));
        }
      }
    }
  }

  private static final class NoAddons implements Addons {
    @Override
    public List<Operation> plan(Optional<Api> now, Supplier<Api> later) {
      return List.of();
    }

    @Override
    public Optional<String> unready(Api api) {
      return Optional.empty();
    }

    @Override
    public String logs(Api api) {
      return "";
    }

    @Override
    public void cleanUp(Shell node) {}
  }
}
