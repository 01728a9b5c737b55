package dev.drover.agent.handler.software;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.drover.agent.handler.Change;
import dev.drover.agent.handler.Handler;
import dev.drover.agent.handler.Setting;
import dev.drover.agent.handler.Value;
import dev.drover.agent.handler.Work;
import dev.drover.agent.handler.software.Transaction.Install;
import dev.drover.agent.host.Host;
import dev.drover.common.Failure;
import dev.drover.proto.PackageResource;
import dev.drover.proto.Presence;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Packages. Neighbours in a run go to the package manager as one transaction. */
public final class PackageHandler
    implements Handler<PackageResource, PackageHandler.Observed, PackageHandler.Aspect> {
  /** No option, path or pattern, nor the dash at the end by which apt is told to remove. */
  private static final Pattern NAME = Pattern.compile("\\w[\\w.+-]*(:[a-z0-9]+)?(?<!-)");

  private static final Pattern VERSION = Pattern.compile("\\w[\\w.+~^:-]*\\*?(?<!-)");
  private static final String LATEST = "latest";
  private static final Value INSTALLED = Value.of("state", InstalledPackage.INSTALLED);
  private static final Value HELD = Value.of("hold", "true");
  private static final Value FREE = Value.of("hold", "false");

  /** The parts of a package. */
  public enum Aspect {
    PACKAGE,
    HOLD,
    /** That the running system has it too, where only a reboot brings a change. */
    BOOTED
  }

  /** What the machine has of one package. */
  public static final class Observed {
    private final Optional<InstalledPackage> found;
    private final boolean held;
    private final boolean outdated;
    private final Optional<Boolean> inBootedSystem;

    private Observed(
        Optional<InstalledPackage> found,
        boolean held,
        boolean outdated,
        Optional<Boolean> booted) {
      this.found = found;
      this.held = held;
      this.outdated = outdated;
      this.inBootedSystem = booted;
    }
  }

  private final Supplier<PackageManager> manager;
  private final Set<String> wanted;
  private final Supplier<Boolean> installsAnything;
  private final Set<List<String>> fetchedWith = new HashSet<>();

  public PackageHandler(Host host, List<PackageResource> declared) {
    this.manager = Suppliers.memoize(() -> Distribution.packageManager(host));
    this.wanted =
        declared.stream()
            .filter(resource -> !isAbsent(resource))
            .map(PackageResource::getName)
            .collect(Collectors.toSet());
    this.installsAnything = Suppliers.memoize(() -> declared.stream().anyMatch(this::isToInstall));
  }

  /** An install fetches the lists. Were that to come later, the next run would find an upgrade. */
  @Override
  public void freshen(PackageResource resource) {
    if (isLatest(resource)
        && installsAnything.get()
        && fetchedWith.add(resource.getOptionsList())) {
      manager.get().fetchLists(resource.getOptionsList());
    }
  }

  @Override
  public Observed observe(PackageResource resource) {
    require(NAME, resource.getName(), "the name of a package", "give a version under `version`");
    if (resource.hasVersion()) {
      require(VERSION, resource.getVersion(), "a version", "give one version; it may end in `*`");
    }
    Optional<InstalledPackage> found = find(resource, manager.get().inventory());
    return new Observed(
        found,
        found.filter(installed -> manager.get().isHeld(installed.name())).isPresent(),
        isOutdated(resource),
        manager.get().booted().map(inventory -> find(resource, inventory).isPresent()));
  }

  @Override
  public List<Setting<Aspect>> plan(PackageResource resource, Observed observed) {
    List<Setting<Aspect>> settings = new ArrayList<>(List.of(presence(resource, observed)));
    if (resource.hasHold()) {
      boolean hold = resource.getHold() && !isAbsent(resource);
      Setting<Aspect> setting =
          Setting.of(Aspect.HOLD, observed.held ? HELD : FREE, hold ? HELD : FREE);
      settings.add(isAbsent(resource) ? setting.forgotten() : setting);
    }
    observed.inBootedSystem.ifPresent(
        booted ->
            settings.add(
                Setting.of(Aspect.BOOTED, inUse(booted), inUse(!isAbsent(resource)))
                    .deferred("rpm-ostree changes packages at the next boot")
                    .forgotten()));
    return settings;
  }

  @Override
  public Observed foresee(Observed observed, Work<PackageResource, Observed, Aspect> undoing) {
    return new Observed(
        observed.found, shouldBeHeld(undoing), observed.outdated, observed.inBootedSystem);
  }

  /** An upgrade may restart what the package runs, on every node at once. */
  @Override
  public Optional<String> disruption(Work<PackageResource, Observed, Aspect> work, boolean drift) {
    return work.observed().outdated && !work.undoing()
        ? Optional.of("upgrade a package")
        : Optional.empty();
  }

  @Override
  public boolean batches() {
    return true;
  }

  @Override
  public void apply(Work<PackageResource, Observed, Aspect> work) {
    applyAll(List.of(work));
  }

  @Override
  public void applyAll(List<Work<PackageResource, Observed, Aspect>> batch) {
    List<Work<PackageResource, Observed, Aspect>> changing =
        batch.stream().filter(work -> work.change(Aspect.PACKAGE).isPresent()).toList();
    // No package manager changes a package that is held.
    changing.stream().filter(work -> work.observed().held).forEach(work -> hold(work, false));
    try {
      changing.stream()
          .collect(
              Collectors.groupingBy(
                  work -> work.resource().getOptionsList(),
                  LinkedHashMap::new,
                  Collectors.toList()))
          .forEach((options, alike) -> manager.get().carryOut(transaction(alike, options)));
    } finally {
      batch.forEach(work -> hold(work, shouldBeHeld(work)));
    }
  }

  private static Setting<Aspect> presence(PackageResource resource, Observed observed) {
    Value actual =
        observed
            .found
            .map(found -> describe(resource, found, observed.outdated))
            .orElse(Value.ABSENT);
    Value wanted =
        resource.hasVersion() ? INSTALLED.with("version", resource.getVersion()) : INSTALLED;
    Setting<Aspect> setting =
        isAbsent(resource)
            ? Setting.of(Aspect.PACKAGE, actual, Value.ABSENT).forgotten()
            : Setting.of(Aspect.PACKAGE, actual, wanted).released("the package stays");
    if (observed.held && !resource.hasHold()) {
      return setting.refused(
          new Failure(
              resource.getName() + " is held on the node",
              "say `hold: true` or `hold: false` to let Drover change it"));
    }
    return setting;
  }

  /** A version is spelt as the manifest has it, if that is one of its spellings. */
  private static Value describe(
      PackageResource resource, InstalledPackage found, boolean outdated) {
    boolean matches =
        isLatest(resource)
            ? !outdated
            : resource.hasVersion() && found.hasVersion(resource.getVersion());
    return Value.of("state", found.state())
        .with("version", matches ? resource.getVersion() : found.version());
  }

  private Transaction transaction(
      List<Work<PackageResource, Observed, Aspect>> works, List<String> options) {
    List<PackageResource> resources = Lists.transform(works, Work::resource);
    return new Transaction(
        resources.stream()
            .filter(resource -> !isAbsent(resource))
            .map(PackageHandler::request)
            .toList(),
        resources.stream().filter(PackageHandler::isAbsent).map(PackageResource::getName).toList(),
        wanted,
        works.stream()
            .filter(work -> work.observed().outdated)
            .flatMap(work -> work.observed().found.stream())
            .map(InstalledPackage::name)
            .toList(),
        options);
  }

  private boolean isToInstall(PackageResource resource) {
    try {
      return !isAbsent(resource)
          && (!manager.get().inventory().satisfies(request(resource)) || isOutdated(resource));
    } catch (Failure reportedInItsOwnTurn) {
      return false;
    }
  }

  private boolean isOutdated(PackageResource resource) {
    return isLatest(resource)
        && find(resource, manager.get().inventory())
            .filter(found -> manager.get().isOutdated(found.name(), resource.getOptionsList()))
            .isPresent();
  }

  private static boolean shouldBeHeld(Work<PackageResource, Observed, Aspect> work) {
    return work.change(Aspect.HOLD)
        .map(Change::after)
        .map(after -> after.satisfies(HELD))
        .orElse(work.observed().held);
  }

  /** Holds the package that is there, which for a virtual name is its provider. */
  private void hold(Work<PackageResource, Observed, Aspect> work, boolean held) {
    find(work.resource(), manager.get().inventory())
        .map(InstalledPackage::name)
        .filter(name -> manager.get().isHeld(name) != held)
        .ifPresent(name -> manager.get().setHeld(name, held));
  }

  /** To remove a name is never to remove another package that provides it. */
  private static Optional<InstalledPackage> find(PackageResource resource, Inventory inventory) {
    return isAbsent(resource)
        ? inventory.named(resource.getName()).stream().findFirst()
        : inventory.find(request(resource));
  }

  private static Install request(PackageResource resource) {
    return new Install(
        resource.getName(),
        resource.hasVersion() && !isLatest(resource)
            ? Optional.of(resource.getVersion())
            : Optional.empty());
  }

  private static boolean isLatest(PackageResource resource) {
    return resource.getVersion().equals(LATEST) && !isAbsent(resource);
  }

  private static Value inUse(boolean booted) {
    return Value.of("in_running_system", Boolean.toString(booted));
  }

  private static boolean isAbsent(PackageResource resource) {
    return resource.getState() == Presence.PRESENCE_ABSENT;
  }

  private static void require(Pattern form, String text, String what, String nextStep) {
    if (!form.matcher(text).matches()) {
      throw new Failure("`" + text + "` cannot be " + what, nextStep);
    }
  }
}
