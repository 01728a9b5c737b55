package dev.drover.controller.ansible.draft;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.source.Slugs;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.HostVariables;
import dev.drover.controller.ansible.variable.VariableTable;
import dev.drover.controller.manifest.problem.Position;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers roles and resources in the order of their tasks, and then settles names and order. */
public final class Draft {
  private final Findings findings;
  private final Map<Position, Untranslatable> vetoes;
  private final List<DraftRole> roles = new ArrayList<>();
  private final List<Declaration> sequence = new ArrayList<>();
  private final Map<String, String> labels = new HashMap<>();
  private final Map<String, List<Probe>> probes = new LinkedHashMap<>();
  private final Map<DraftRole, DraftRole> originals = new HashMap<>();
  private final Map<HostVariables, List<DraftRole>> rolesByHost = new HashMap<>();
  private final Set<String> answered = new HashSet<>();
  private final Overlaps overlaps;

  /**
   * Starts a draft.
   *
   * @param vetoes the tasks that must be refused for what comes after them. When it has grown, this
   *     draft is of no use, and another must be made.
   */
  public Draft(Findings findings, Map<Position, Untranslatable> vetoes) {
    this.findings = findings;
    this.vetoes = vetoes;
    this.overlaps = new Overlaps(sequence, this::veto);
  }

  public Findings findings() {
    return findings;
  }

  public void veto(Origin origin, Untranslatable why) {
    vetoes.putIfAbsent(origin.position(), why);
  }

  public Optional<Untranslatable> vetoOf(Position position) {
    return Optional.ofNullable(vetoes.get(position));
  }

  /** A role for these hosts, which are those of {@code group} if a play names just that. */
  public DraftRole addRole(
      String name,
      VariableTable defaults,
      VariableTable variables,
      List<HostVariables> hosts,
      Optional<String> group) {
    DraftRole role = new DraftRole(name, defaults, variables, hosts);
    group.ifPresent(role.groups::add);
    roles.add(role);
    return role;
  }

  /** Puts a role after all others so far. */
  public void moveToEnd(DraftRole role) {
    roles.remove(role);
    roles.add(role);
  }

  /** Every entry so far, in the order of the tasks. */
  public List<Declaration> sequence() {
    return Collections.unmodifiableList(sequence);
  }

  /** Adds all the entries of a task, or refuses them all. */
  public void add(List<Declaration> declarations) {
    declarations.forEach(this::label);
    List<Declaration> running = declarations.stream().filter(Declaration::runs).toList();
    overlaps.admit(running);
    sequence.addAll(running);
    declarations.forEach(
        declaration -> declaration.circumstances().role().declarations.add(declaration));
  }

  /** Notes a question. It becomes a probe only if something reads its answer. */
  public Probe ask(Probe wanted) {
    String name =
        Slugs.firstFree(
            wanted.name(),
            "_",
            candidate ->
                probes.getOrDefault(candidate, List.of()).stream().allMatch(wanted::canShareWith));
    Probe probe = wanted.named(name);
    probes.computeIfAbsent(name, unused -> new ArrayList<>()).add(probe);
    return probe;
  }

  public Optional<Probe> probe(String name) {
    return probes.getOrDefault(name, List.of()).stream().findFirst();
  }

  /** Counts the tasks that asked a question as translated; as a probe, unless it became a guard. */
  public void answer(String name, boolean asProbe) {
    answered.add(name);
    Map<DraftRole, Probe> byRole = new HashMap<>();
    for (Probe probe : probes.getOrDefault(name, List.of())) {
      List<String> notes = new ArrayList<>();
      if (!probe.isPath()) {
        notes.add("it now runs in plans too, so it must really change nothing");
      }
      if (asProbe) {
        probe.role().probes.put(name, byRole.merge(probe.role(), probe, Probe::or));
        notes.addAll(probe.terms().notes());
      }
      findings.add(Finding.translated(probe.origin(), notes), probe.role());
    }
  }

  /** Ends the draft. No role gets one of the {@code taken} names. */
  public List<DraftRole> settle(List<HostVariables> hosts, Set<String> taken) {
    sequence.stream()
        .filter(declaration -> !declaration.notes.isEmpty())
        .forEach(
            one ->
                findings.add(
                    Finding.translated(one.origin(), one.notes), one.circumstances().role()));
    reportUnreadCommands();
    roles.removeIf(DraftRole::isEmpty);
    List<DraftRole> distinct = new ArrayList<>();
    for (DraftRole role : roles) {
      DraftRole original = distinct.stream().filter(role::repeats).findFirst().orElse(role);
      originals.put(role, original);
      if (original.equals(role)) {
        distinct.add(role);
      }
    }
    Map<Set<DraftRole>, HostVariables> samples = new LinkedHashMap<>();
    for (HostVariables host : hosts) {
      List<DraftRole> uses = roles.stream().filter(role -> role.hosts.contains(host)).toList();
      rolesByHost.put(host, uses.stream().map(this::originalOf).distinct().toList());
      samples.putIfAbsent(Set.copyOf(uses), host);
    }
    roles.forEach(this::fold);
    samples.forEach(
        (uses, host) ->
            Ordering.arrange(
                host.name(),
                sequence.stream()
                    .filter(one -> uses.contains(one.circumstances().role()))
                    .map(this::twinOf)
                    .distinct()
                    .toList(),
                rolesOf(host)));
    for (int index = 0; index < distinct.size(); index++) {
      distinct.subList(0, index).forEach(distinct.get(index)::leaveVariablesTo);
    }
    name(distinct, new HashSet<>(taken));
    References references = new References();
    distinct.forEach(role -> role.declarations.forEach(references::resolve));
    return distinct;
  }

  /** A host's roles, in the order of their plays, once the draft is settled. */
  public List<DraftRole> rolesOf(HostVariables host) {
    return requireNonNull(rolesByHost.get(host));
  }

  /** A command whose answer nothing reads is there for its failure, or does change something. */
  private void reportUnreadCommands() {
    Untranslatable why =
        new Untranslatable(
            "no translated task reads its answer",
            "make it a check, or if it changes something, give it a guard");
    List<Probe> all = probes.values().stream().flatMap(List::stream).toList();
    Set<Origin> read =
        all.stream()
            .filter(probe -> answered.contains(probe.name()))
            .map(Probe::origin)
            .collect(toSet());
    all.stream()
        .filter(probe -> !probe.isPath() && !read.contains(probe.origin()))
        .forEach(probe -> findings.add(Finding.untranslated(probe.origin(), why), probe.role()));
  }

  private void fold(DraftRole role) {
    DraftRole original = originalOf(role);
    original.hosts.addAll(role.hosts);
    original.groups.addAll(role.groups);
    original.probes.putAll(role.probes);
    role.findings.forEach(original.findings::putIfAbsent);
    for (Declaration declaration : role.declarations) {
      Map.copyOf(declaration.provisos)
          .forEach((other, condition) -> declaration.provisos.put(twinOf(other), condition));
      declaration.links.replaceAll(
          (field, others) -> new LinkedHashSet<>(others.stream().map(this::twinOf).toList()));
    }
  }

  private DraftRole originalOf(DraftRole role) {
    return requireNonNull(originals.get(role));
  }

  private Declaration twinOf(Declaration declaration) {
    DraftRole role = declaration.circumstances().role();
    return originalOf(role).declarations.get(role.declarations.indexOf(declaration));
  }

  /** A group keeps its name, as templates and patterns use it. */
  private static void name(List<DraftRole> roles, Set<String> taken) {
    Set<String> groups = Set.copyOf(taken);
    for (DraftRole role : roles) {
      String wanted =
          groups.contains(role.wantedName()) ? role.wantedName() + "-role" : role.wantedName();
      role.name = Slugs.firstFree(wanted, "-", taken::add);
    }
  }

  /** Lines, commands and checks are named after their tasks, whose names need not be unique. */
  private void label(Declaration declaration) {
    if (EnumSet.of(Kind.LINE, Kind.COMMAND, Kind.CHECK).contains(declaration.kind())) {
      String signature = declaration.signature();
      declaration.name =
          Trees.text(
              Slugs.firstFree(
                  Trees.string(declaration.name),
                  "-",
                  label -> labels.computeIfAbsent(label, unused -> signature).equals(signature)));
    }
  }
}
