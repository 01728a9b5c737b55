package dev.drover.controller.provider;

import dev.drover.proto.Impact;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One line of a plan.
 *
 * @param id a whole machine is {@code vm:n1}, {@code container:n1} or {@code machine:n1}; others
 *     are such as {@code disk:n1/data}, {@code nic:n1/lab}, {@code tpm:n1/keys}, {@code guest:n1},
 *     {@code network:lab}, {@code pool:default}, {@code download:debian} or {@code image:debian}
 * @param node the one node that it belongs to, which may have left the manifest
 * @param impact what it costs a machine that exists; unspecified for what is only being made
 * @param loss what a destructive change loses, in words for the user; empty for any other
 */
public record MachineChange(
    String id,
    Optional<String> node,
    Action action,
    SortedMap<String, String> before,
    SortedMap<String, String> after,
    Impact impact,
    String loss) {

  private static final String DATA_LOSS = "its data will be lost";

  /** What happens to the thing. */
  public enum Action {
    CREATE,
    START,
    STOP,
    UPDATE,
    /** Nothing: an earlier update is staged, and still waits for its restart. */
    WAIT,
    DELETE
  }

  /** A change with no details yet, of something that nodes share. */
  public static MachineChange of(Action action, String id) {
    SortedMap<String, String> none = Collections.emptySortedMap();
    return new MachineChange(
        id, Optional.empty(), action, none, none, Impact.IMPACT_UNSPECIFIED, "");
  }

  public MachineChange on(String node) {
    return new MachineChange(id, Optional.of(node), action, before, after, impact, loss);
  }

  /** Tells it from another provider's change of the same id. */
  public MachineChange at(String provider) {
    return new MachineChange(id + "@" + provider, node, action, before, after, impact, loss);
  }

  public MachineChange from(Map<String, String> fields) {
    return new MachineChange(id, node, action, sorted(fields), after, impact, loss);
  }

  public MachineChange to(Map<String, String> fields) {
    return new MachineChange(id, node, action, before, sorted(fields), impact, loss);
  }

  public MachineChange with(Impact cost) {
    return new MachineChange(
        id, node, action, before, after, cost, cost == Impact.IMPACT_DESTRUCTIVE ? DATA_LOSS : "");
  }

  public MachineChange losingData() {
    return with(Impact.IMPACT_DESTRUCTIVE);
  }

  public MachineChange losing(String what) {
    return new MachineChange(id, node, action, before, after, Impact.IMPACT_DESTRUCTIVE, what);
  }

  /** Whether data is lost that Drover cannot make again. */
  public boolean destructive() {
    return impact == Impact.IMPACT_DESTRUCTIVE;
  }

  public boolean needsRestart() {
    return impact == Impact.IMPACT_RESTART;
  }

  /** The name of the data disk that this makes larger, if it does. */
  public Optional<String> grownDisk() {
    boolean grows = id.startsWith("disk:") && action == Action.UPDATE && after.containsKey("size");
    return grows ? Optional.of(id.substring(id.indexOf('/') + 1)) : Optional.empty();
  }

  /** Whether the node gets a blank machine, or loses its machine: its enrolment is then void. */
  public boolean voidsEnrolment() {
    return id.matches("(vm|container|machine):.*")
        && (action == Action.CREATE || action == Action.DELETE);
  }

  private static SortedMap<String, String> sorted(Map<String, String> fields) {
    return Collections.unmodifiableSortedMap(new TreeMap<>(fields));
  }
}
