package dev.drover.controller.machine;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.drover.common.Failure;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.BootNetworks;
import dev.drover.controller.provider.Check;
import dev.drover.controller.provider.Controls;
import dev.drover.controller.provider.Guests;
import dev.drover.controller.provider.MachineFailure;
import dev.drover.controller.provider.MachineListener;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.Provider;
import dev.drover.controller.provider.ProviderKind;
import dev.drover.controller.provider.Selection;
import dev.drover.controller.provider.Supplies;
import dev.drover.controller.provider.pxe.Netboot;
import dev.drover.proto.Vm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A site's machines, on all of its providers. A provider is opened when it is first needed, so a
 * site that makes no machines loads no native library. It is safe to use from many threads.
 */
public final class Machines implements AutoCloseable {
  private static final Duration EXISTING_MACHINE_BOOT = Duration.ofMinutes(10);

  private final Site site;
  private final Set<String> formerProviders;
  private final Function<String, Provider> connector;
  private final Map<String, Provider> open = new HashMap<>();
  private BiConsumer<Selection, MachinePlan.Builder> more = (selected, plan) -> {};

  /**
   * @param formerProviders {@link MachinePlan#providers} of the last accepted plan, by which a
   *     machine is still found when its provider has left the manifest with it
   */
  public Machines(Supplies supplies, Netboot netboot, Set<String> formerProviders) {
    this(supplies.site(), formerProviders, address -> Makers.open(address, supplies, netboot));
  }

  Machines(Site site, Set<String> formerProviders, Function<String, Provider> connector) {
    this.site = site;
    this.formerProviders = formerProviders;
    this.connector = connector;
  }

  /** Checks the providers that the site uses or, with no site, the one that a new site would. */
  public static List<Check> doctor(Optional<Site> site) {
    if (site.isEmpty()) {
      return Makers.checkDefault();
    }
    return site.get().nodes().stream()
        .flatMap(node -> node.provider().stream())
        .distinct()
        .map(provider -> Makers.check(site.get(), provider))
        .distinct()
        .flatMap(List::stream)
        .toList();
  }

  /** False for a machine that the manifest wants switched off: its agent is not to be dialled. */
  public static boolean isMeantToRun(SiteNode node) {
    return node.settings().getVm().getState() != Vm.State.STATE_STOPPED;
  }

  /** What makes the selected machines exist. The whole site's also removes what has left it. */
  public MachinePlan plan(Selection selected) {
    MachinePlan.Builder plan = new MachinePlan.Builder();
    more.accept(selected, plan);
    return planWith(selected, Provider::plan, plan);
  }

  /** Has {@link #plan} include what no provider does. */
  public void alsoPlan(BiConsumer<Selection, MachinePlan.Builder> planning) {
    more = planning;
  }

  /** What removes the selected machines. The whole site's removes all that the site made. */
  public MachinePlan planDestroy(Selection selected) {
    return planWith(selected, Provider::planDestroy);
  }

  /**
   * What removes the selected machines but keeps their data disks, for the next apply to attach.
   */
  public MachinePlan planRemoval(List<SiteNode> selected) {
    return planWith(new Selection(selected, /* wholeSite= */ false), Provider::planRemoval);
  }

  /**
   * Carries a plan out, and returns what failed in doing so; the plan's own failures are not
   * repeated.
   */
  public List<MachineFailure> apply(MachinePlan plan, Guests guests, MachineListener listener) {
    return new StepRunner(guests, listener).run(plan.steps());
  }

  /** The declared address, or else the one that the node's provider sees now. */
  public Optional<String> address(SiteNode node) {
    return node.settings().hasAddress()
        ? Optional.of(node.settings().getAddress())
        : addressOfProvider(node).flatMap(address -> provider(address).address(node));
  }

  /** See {@link Provider#claimedAddress}. */
  public Optional<String> claimedAddress(SiteNode node) {
    return addressOfProvider(node).flatMap(address -> provider(address).claimedAddress(node));
  }

  /** Fails unless the node's machine, if it has a provider, could be made again once removed. */
  public void requireReplaceable(SiteNode node) {
    addressOfProvider(node).ifPresent(address -> provider(address).requireReplaceable(node));
  }

  /** Empty unless the node has a provider that switches machines. Fails if it has none there. */
  public Optional<Controls> controls(SiteNode node) {
    return addressOfProvider(node).flatMap(address -> provider(address).controls(node));
  }

  /** What {@link #takeOver} would return or refuse, with nothing changed. */
  public Optional<String> addressToAdopt(SiteNode node) {
    Optional<String> seen =
        addressOfProvider(node).flatMap(address -> provider(address).addressToAdopt(node));
    return node.settings().hasAddress() ? Optional.of(node.settings().getAddress()) : seen;
  }

  /**
   * Makes the machine of the node's name the site's, as it stands, if the node has a provider. The
   * site must have its authority. Returns where the machine is, if that is known.
   */
  public Optional<String> takeOver(SiteNode node) {
    addressOfProvider(node).ifPresent(address -> provider(address).takeOver(node));
    return address(node);
  }

  /** Lines of text about a machine that does not answer; empty for one that has no provider. */
  public Optional<String> diagnose(SiteNode node) {
    try {
      return addressOfProvider(node).map(address -> provider(address).diagnose(node));
    } catch (Failure failure) {
      return Optional.of("its provider cannot say more: " + failure.problem());
    }
  }

  /** How long the machine may take from being switched on until its agent answers. */
  public Duration bootTimeout(SiteNode node) {
    return addressOfProvider(node)
        .map(address -> provider(address).bootTimeout(node))
        .orElse(EXISTING_MACHINE_BOOT);
  }

  @Override
  public synchronized void close() {
    open.values().forEach(Provider::close);
    open.clear();
  }

  private MachinePlan planWith(Selection selected, Planning planning) {
    return planWith(selected, planning, new MachinePlan.Builder());
  }

  private MachinePlan planWith(Selection selected, Planning planning, MachinePlan.Builder plan) {
    boolean wholeSite = selected.wholeSite();
    Map<String, List<SiteNode>> nodesByProvider = new TreeMap<>();
    for (SiteNode node : selected.nodes()) {
      addressOfProvider(node)
          .ifPresent(
              address ->
                  nodesByProvider.computeIfAbsent(address, key -> new ArrayList<>()).add(node));
    }
    providersOfBootNetworks(selected)
        .forEach(address -> nodesByProvider.putIfAbsent(address, List.of()));
    ProviderPlans parts = new ProviderPlans(site.definition());
    Map<String, String> identities = new TreeMap<>();
    nodesByProvider.forEach(
        (address, nodes) ->
            attempt(
                address, nodes, plan, () -> identities.put(address, provider(address).identity())));
    Maps.filterKeys(nodesByProvider, identities::containsKey)
        .forEach(
            (address, nodes) ->
                attempt(
                    address,
                    nodes,
                    parts.of(address),
                    () -> {
                      requireOneAddress(address, identities);
                      planning.addTo(
                          provider(address), new Selection(nodes, wholeSite), parts.of(address));
                    }));
    if (wholeSite) {
      planFormerProviders(
          Sets.difference(formerProviders, nodesByProvider.keySet()),
          Set.copyOf(identities.values()),
          planning,
          parts);
    } else {
      formerProviders.forEach(plan::uses);
    }
    parts.addTo(plan);
    return plan.build();
  }

  /** A network on which machines boot is made even if its provider has no machine. */
  private Stream<String> providersOfBootNetworks(Selection selected) {
    return BootNetworks.providersFor(
            site.definition(),
            selected.nodes().stream().flatMap(node -> providerOf(site, node).stream()))
        .map(ProviderKind::addressOf);
  }

  private static void attempt(
      String address, List<SiteNode> nodes, MachinePlan.Builder plan, Runnable work) {
    try {
      work.run();
    } catch (Failure failure) {
      plan.uses(address);
      plan.fail(nodes.stream().map(SiteNode::name).toList(), failure);
    }
  }

  /** Through two addresses, all that machines share would be made twice and deleted twice. */
  private static void requireOneAddress(String address, Map<String, String> identities) {
    String identity = identities.get(address);
    Set<String> aliases = Maps.filterValues(identities, other -> other.equals(identity)).keySet();
    if (aliases.size() > 1) {
      throw new Failure(
          String.join(" and ", aliases) + " are one hypervisor",
          "give its providers the same URI; if these are two of libvirt, set a `host_uuid` in the libvirtd.conf of each");
    }
  }

  private void planFormerProviders(
      Set<String> addresses, Set<String> identities, Planning planning, ProviderPlans parts) {
    Set<String> seen = new HashSet<>(identities);
    for (String address : new TreeSet<>(addresses)) {
      MachinePlan.Builder plan = parts.of(address);
      try {
        if (seen.add(provider(address).identity())) {
          planning.addTo(provider(address), new Selection(List.of(), true), plan);
        }
      } catch (Failure failure) {
        plan.uses(address);
        plan.notice("machines may be left on " + address + ": " + failure.getMessage());
      }
    }
  }

  private synchronized Provider provider(String address) {
    return open.computeIfAbsent(address, connector);
  }

  private Optional<String> addressOfProvider(SiteNode node) {
    return providerOf(site, node).map(ProviderKind::addressOf);
  }

  private static Optional<dev.drover.proto.Provider> providerOf(Site site, SiteNode node) {
    return node.provider().map(site.definition()::getProvidersOrThrow);
  }

  private interface Planning {
    void addTo(Provider provider, Selection selection, MachinePlan.Builder plan);
  }
}
