package dev.drover.lab.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.rig.Machine;
import dev.drover.lab.rig.Site;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A node's state in generations. Each changes small and large files, a line among those of others
 * and a sysctl; adds a file and takes one away; replaces a file that is not Drover's and gives
 * another back; owes a command and a restart; and changes the unit of that service's neighbour.
 */
public final class Workload {
  public static final String FOLDER = "/srv/app";

  /** A script that runs in the middle of each apply, if a test has put it there. */
  public static final String HOOK = "/run/hook";

  public static final int LARGE_KIB = 600;

  private static final List<String> SMALL = List.of("a", "app.conf", "b", "c", "x", "y", "z");
  private static final int THEIR_BYTES = 100_000;
  private static final String SYSCTL = "net.ipv4.tcp_keepalive_time";

  private final Site site;
  private int generation = 1000;
  private Map<String, String> before = Map.of();
  private Map<String, String> after = Map.of();

  public Workload(Site site) {
    this.site = site;
  }

  /** Gives a node the files that are not Drover's. */
  public static void prepare(Machine node) {
    node.shell(
        """
        mkdir -p %s; cd %s
        yes | head -c %d | tee theirs-0 >theirs-1
        printf 'first\\ngeneration=0\\nlast\\n' >shared
        """
            .formatted(FOLDER, FOLDER, THEIR_BYTES));
  }

  /** The resources that every generation changes. */
  public static List<String> ids() {
    List<String> ids = new ArrayList<>(List.of("file:" + FOLDER + "/large", "line:shared"));
    SMALL.forEach(name -> ids.add("file:" + FOLDER + "/" + name));
    ids.addAll(List.of("sysctl:" + SYSCTL, "command:note", "service:app", "service:side"));
    return ids;
  }

  /** Writes the sources of the next generation, and returns its keys for a node. */
  public String next() {
    generation++;
    Map<String, String> ours = new TreeMap<>();
    SMALL.forEach(name -> ours.put(name, generation + "\n"));
    ours.put("only-" + generation, "new\n");
    ours.put("theirs-" + generation % 2, "ours\n");
    ours.put(
        "large",
        IntStream.range(0, LARGE_KIB * 64)
            .mapToObj(line -> "%06d %08d\n".formatted(generation, line))
            .collect(joining()));
    ours.forEach((name, text) -> site.write("sources/" + name, text));
    expect(ours);
    return """
        files: {%s}
        lines: {shared: {path: /srv/app/shared, match: "^generation=", line: generation=%d}}
        sysctls: {%s: %d}
        commands:
          note:
            run: "[ ! -e %s ] || sh %s; cp /srv/app/app.conf /srv/noted; sync /srv/noted"
            on_change: ["file:/srv/app/app.conf"]
            before: ["service:app"]
        services:
          app:
            content: |
              [Service]
              ExecStartPre=/bin/cp /srv/app/app.conf /run/app.loaded
              ExecStart=/bin/sleep infinity
              [Unit]
              StartLimitIntervalSec=0
              [Install]
              WantedBy=multi-user.target
            restart_on: ["file:/srv/app/app.conf"]
          side:
            content: |
              [Service]
              ExecStartPre=/bin/sh -c "echo %d >/run/side.loaded"
              ExecStart=/bin/sleep infinity
              [Unit]
              StartLimitIntervalSec=0
              [Install]
              WantedBy=multi-user.target
        """
        .formatted(
            ours.keySet().stream()
                .map(name -> "%s/%s: {source: sources/%s}".formatted(FOLDER, name, name))
                .collect(joining(", ")),
            generation,
            SYSCTL,
            generation,
            HOOK,
            HOOK,
            generation);
  }

  /**
   * Asserts that each file is wholly of this generation or of the last, and says how far it got.
   */
  public Stage assertNothingTorn(Machine node) {
    Map<String, String> found = digestsOn(node);
    found.keySet().removeIf(name -> name.startsWith(".drover-"));
    Set<String> names = new TreeSet<>(found.keySet());
    names.addAll(after.keySet());
    for (String name : names) {
      assertThat(found.get(name)).as(name).isIn(before.get(name), after.get(name));
    }
    if (found.equals(before)) {
      return Stage.UNTOUCHED;
    }
    return found.equals(after) && hasReacted(node) ? Stage.DONE : Stage.HALF_DONE;
  }

  /** Asserts that nothing is left to do, and nothing is left over. */
  public void assertConverged(Machine node) {
    assertThat(digestsOn(node)).isEqualTo(after);
    assertThat(reactionsOn(node))
        .as("what the sysctl, the command and the services have")
        .isEqualTo(allReactions());
  }

  /** Applies, with these options, and asserts that the node has then converged. */
  public void assertNextApplyConverges(Machine node, String... options) {
    site.apply(options);
    assertConverged(node);
  }

  /** How far a node has come from one generation to the next. */
  public enum Stage {
    UNTOUCHED,
    HALF_DONE,
    DONE
  }

  private void expect(Map<String, String> ours) {
    Map<String, String> all = new TreeMap<>(ours);
    all.put("theirs-" + (generation + 1) % 2, "y\n".repeat(THEIR_BYTES / 2));
    all.put("shared", "first\ngeneration=" + generation + "\nlast\n");
    all.replaceAll((name, text) -> sha256(text));
    before = after;
    after = all;
  }

  private boolean hasReacted(Machine node) {
    return reactionsOn(node).equals(allReactions());
  }

  private String allReactions() {
    return (generation + "\n").repeat(4);
  }

  private static String reactionsOn(Machine node) {
    return node.attempt("sysctl -n " + SYSCTL + "; cat /srv/noted /run/app.loaded /run/side.loaded")
        .out();
  }

  /** A file that the agent renames or deletes meanwhile is passed over. */
  private static Map<String, String> digestsOn(Machine node) {
    Map<String, String> digests = new TreeMap<>();
    node.attempt("cd " + FOLDER + "; sha256sum $(ls -A)")
        .out()
        .lines()
        .forEach(line -> digests.put(line.substring(66), line.substring(0, 64)));
    return digests;
  }

  private static String sha256(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
