package dev.drover.controller.provider.pxe;

import static java.util.stream.Collectors.toSet;

import dev.drover.common.Failure;
import dev.drover.controller.download.Progress;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.Controls;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineChange.Action;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.Provider;
import dev.drover.controller.provider.ProviderKind;
import dev.drover.controller.provider.Selection;
import dev.drover.controller.provider.Step;
import dev.drover.controller.provider.Supplies;
import dev.drover.controller.state.Install;
import dev.drover.controller.state.Installs;
import dev.drover.controller.state.NodeRecord;
import dev.drover.proto.PxeInstall;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The machines that boot from one address. Bare metal has no place for a mark, so the site's state
 * says which are installed; and nothing here ever reaches a machine but its own next boot.
 */
public final class PxeProvider implements Provider {
  /**
   * Someone may have to walk to the machine, and its firmware takes minutes at each of two boots.
   */
  private static final Duration BOOT = Duration.ofMinutes(20);

  private static final String FORGOTTEN =
      "its disk is not erased now, but Drover forgets it, so its next install will erase that";

  private final String address;
  private final Supplies supplies;
  private final Netboot netboot;
  private final Installs installs;
  private final Assets assets;
  private final Set<String> stillArmed = ConcurrentHashMap.newKeySet();

  public PxeProvider(String address, Supplies supplies, Netboot netboot) {
    this.address = address;
    this.supplies = supplies;
    this.netboot = netboot;
    installs = netboot.state().installs();
    assets = new Assets(netboot.shelf(), supplies.downloads());
  }

  static MachineChange change(Action action, String node) {
    return MachineChange.of(action, "machine:" + node).on(node);
  }

  @Override
  public String identity() {
    return ProviderKind.PXE.address(address);
  }

  @Override
  public void plan(Selection selection, MachinePlan.Builder plan) {
    noteUse(selection, plan);
    if (selection.wholeSite()) {
      // One that is enrolled stays known, so that its return to the manifest does not wipe it.
      departed()
          .filter(install -> !isEnrolled(install.node()))
          .forEach(
              install -> plan.step(step(install.node(), deletion(install.node(), install.mac()))));
    }
    for (SiteNode node : selection.nodes()) {
      try {
        planInstall(node, plan);
      } catch (Failure failure) {
        plan.fail(List.of(node.name()), failure);
      }
    }
  }

  @Override
  public void planDestroy(Selection selection, MachinePlan.Builder plan) {
    noteUse(selection, plan);
    known(selection).forEach(node -> plan.step(forget(node.name(), macOf(node))));
    if (selection.wholeSite()) {
      departed().forEach(install -> plan.step(forget(install.node(), install.mac())));
    }
  }

  /** This is the one consent that {@code node replace} asks for, before it arms again. */
  @Override
  public void planRemoval(Selection selection, MachinePlan.Builder plan) {
    noteUse(selection, plan);
    for (SiteNode node : selection.nodes()) {
      PxeInstall declared = node.settings().getPxe();
      String loss =
          "once it is armed again, which drover node replace does at once, its next network boot erases "
              + (declared.hasInstallDisk()
                  ? declared.getInstallDisk()
                  : "what the new system erases");
      plan.step(step(node.name(), deletion(node.name(), macOf(node)).losing(loss)));
    }
  }

  @Override
  public void requireReplaceable(SiteNode node) {
    arming(node).prepare(Progress.NONE);
  }

  @Override
  public Optional<Controls> controls(SiteNode node) {
    return Optional.empty();
  }

  @Override
  public Optional<String> addressToAdopt(SiteNode node) {
    installs.requireFree(macOf(node), node.name());
    return Optional.empty();
  }

  @Override
  public void takeOver(SiteNode node) {
    installs.adopt(node.name(), macOf(node), address);
  }

  /** Only the node itself can say, once it has enrolled. */
  @Override
  public Optional<String> address(SiteNode node) {
    return Optional.empty();
  }

  @Override
  public Optional<String> claimedAddress(SiteNode node) {
    return installs.ofNode(node.name()).flatMap(Install::takenBy).filter(at -> !at.isEmpty());
  }

  @Override
  public String diagnose(SiteNode node) {
    return installs
        .ofNode(node.name())
        .filter(Install::invited)
        .map(install -> install.progress(netboot.clock().instant()))
        .orElse("it is not armed, so it boots from its own disk");
  }

  /** Only the command that arms a machine waits for someone to switch it on. */
  @Override
  public Duration bootTimeout(SiteNode node) {
    boolean isIdle =
        stillArmed.contains(node.name())
            && installs.ofNode(node.name()).flatMap(Install::takenBy).isEmpty();
    return isIdle ? Duration.ZERO : BOOT;
  }

  @Override
  public void close() {}

  private void planInstall(SiteNode node, MachinePlan.Builder plan) {
    Optional<Install> install = installs.ofNode(node.name());
    if (install.flatMap(Install::takenBy).isPresent()) {
      requireSameMac(node, install.get());
    } else if (isEnrolled(node.name())) {
      plan.step(noting(node));
    } else {
      planArming(node, install.filter(it -> it.isArmed(netboot.clock().instant())), plan);
    }
  }

  private void planArming(SiteNode node, Optional<Install> armed, MachinePlan.Builder plan) {
    try {
      Arming arming = arming(node);
      if (armed.filter(arming::isDoneIn).isPresent()) {
        stillArmed.add(node.name());
        return;
      }
      plan.step(arming.step());
      plan.notice(
          "a machine that is armed is installed if it boots over the network within %d hours"
              .formatted(Install.ARMED_FOR.toHours()));
    } finally {
      if (armed.isPresent() && !stillArmed.contains(node.name())) {
        plan.notice(
            "%1$s is still armed as it was before, on %2$s; drover node revoke %1$s disarms it"
                .formatted(node.name(), armed.get().mac()));
      }
    }
  }

  private Arming arming(SiteNode node) {
    installs.requireFree(macOf(node), node.name());
    return new Arming(supplies, netboot, assets, node);
  }

  /** A node that got its agent in another way has its MAC guarded from now on. */
  private Step noting(SiteNode node) {
    installs.requireFree(macOf(node), node.name());
    MachineChange change =
        change(Action.UPDATE, node.name()).to(Map.of("mac", macOf(node), "installed", "already"));
    return new Step(
        Step.Stage.MACHINES,
        List.of(change),
        List.of(node.name()),
        (guests, progress) -> takeOver(node));
  }

  private static void requireSameMac(SiteNode node, Install install) {
    if (!install.mac().equals(macOf(node))) {
      throw new Failure(
          "%s was installed on %s, not on %s".formatted(node.name(), install.mac(), macOf(node)),
          "put its `mac` back; for a new card run drover node adopt, and for another machine drover node replace");
    }
  }

  private boolean isEnrolled(String node) {
    return netboot.state().nodes().find(node).flatMap(NodeRecord::publicKey).isPresent();
  }

  /** Those of this address whose node no longer boots over the network, from any address. */
  private Stream<Install> departed() {
    Set<String> declared =
        supplies.site().nodes().stream()
            .filter(node -> node.settings().hasPxe())
            .map(SiteNode::name)
            .collect(toSet());
    return here().filter(install -> !declared.contains(install.node()));
  }

  private Stream<Install> here() {
    return installs.all().stream().filter(install -> install.offer().getAddress().equals(address));
  }

  private Stream<SiteNode> known(Selection selection) {
    return selection.nodes().stream()
        .filter(node -> installs.ofNode(node.name()).isPresent() || isEnrolled(node.name()));
  }

  private void noteUse(Selection selection, MachinePlan.Builder plan) {
    if (!selection.nodes().isEmpty() || here().findAny().isPresent()) {
      plan.uses(identity());
    }
  }

  private static MachineChange deletion(String node, String mac) {
    return change(Action.DELETE, node).from(Map.of("mac", mac));
  }

  private Step forget(String node, String mac) {
    return step(node, deletion(node, mac).losing(FORGOTTEN));
  }

  private Step step(String node, MachineChange change) {
    return new Step(
        Step.Stage.DELETE_MACHINES,
        List.of(change),
        List.of(node),
        (guests, progress) -> installs.forget(node));
  }

  private static String macOf(SiteNode node) {
    return node.settings().getMac();
  }
}
