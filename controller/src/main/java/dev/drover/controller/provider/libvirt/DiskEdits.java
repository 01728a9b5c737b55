package dev.drover.controller.provider.libvirt;

import com.google.common.collect.Sets;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineChange.Action;
import dev.drover.controller.provider.Prerequisite;
import dev.drover.controller.provider.Sizes;
import dev.drover.proto.Vm;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/** Grows a VM's disks, and adds and drops its data disks. It never deletes or shrinks one. */
final class DiskEdits {
  private final Survey survey;
  private final Hypervisor hypervisor;
  private final SiteNode node;
  private final Alteration alteration;
  private final Set<String> targets = new HashSet<>();
  private final List<Prerequisite> needs = new ArrayList<>();

  DiskEdits(Survey survey, SiteNode node, Alteration alteration) {
    this.survey = survey;
    this.hypervisor = survey.workshop().hypervisor();
    this.node = node;
    this.alteration = alteration;
    alteration.vm().domain().devices("disk").forEach(disk -> targets.add(Disks.targetOf(disk)));
  }

  /** Returns what must be there first. */
  List<Prerequisite> plan() {
    Vm vm = node.settings().getVm();
    if (vm.hasDisk()) {
      alteration.vm().domain().systemDisk().ifPresent(disk -> planSystemDisk(disk, vm.getDisk()));
    }
    new TreeMap<>(vm.getDataDisksMap()).forEach(this::planDataDisk);
    Set<String> attached = new TreeSet<>(Disks.dataOf(alteration.definition()).keySet());
    alteration.live().ifPresent(live -> attached.addAll(Disks.dataOf(live).keySet()));
    for (String name : Sets.difference(attached, vm.getDataDisksMap().keySet())) {
      // A VM that was taken over may have brought data disks from a clone's origin or another site.
      if (alteration.vm().follows(node, "data_disks")
          || survey.inventory().ownVolume(Names.data(node.name(), name)).isPresent()) {
        alteration.unplug(idOf(name), domain -> dataDisk(domain, name));
      }
    }
    return needs;
  }

  private void planSystemDisk(Xml disk, long size) {
    Optional<Volume> volume = volumeBehind(disk, Names.root(node.name()));
    if (volume.isEmpty() && alteration.vm().isAdopted()) {
      survey
          .plan()
          .notice(
              "vm:%s has its system disk outside every running pool of files, so `disk` is not compared"
                  .formatted(node.name()));
    }
    // The size of a disk in a stopped pool is unknown, which is no difference.
    if (volume.isPresent()
        && survey.pools().mustGrow(volume.get(), size, "the `disk` of " + node.name())) {
      alteration.list(growth("vm:" + node.name(), "disk", volume.get(), size));
      grow(volume.get(), size, alteration.live().map(on -> disk));
      alteration.owe(Chores.growRoot(Sizes.rounded(size)));
    }
  }

  private void planDataDisk(String name, long size) {

    Optional<Xml> defined = dataDisk(alteration.definition(), name);
    Optional<Xml> live = alteration.live().flatMap(domain -> dataDisk(domain, name));
    Optional<Xml> known = defined.or(() -> live);
    String own = Names.data(node.name(), name);
    Optional<Volume> volume =
        known
            .map(disk -> volumeBehind(disk, own))
            .orElseGet(() -> survey.inventory().ownVolume(own));
    if (known.isEmpty()) {
      volume.ifPresent(kept -> survey.claims().requireFreeVolume(node.name(), kept));
    }
    if (volume.isPresent() && survey.pools().mustGrow(volume.get(), size, idOf(name))) {
      alteration.list(growth(idOf(name), "size", volume.get(), size));
      grow(volume.get(), size, live);
      live.ifPresent(disk -> alteration.owe(Chores.awaitDisk(name, Sizes.rounded(size))));
    }
    if (defined.isPresent() && (live.isPresent() || alteration.live().isEmpty())) {
      return;
    }
    String path =
        known
            .flatMap(disk -> disk.attribute("source", "file"))
            .or(() -> volume.map(Volume::path))
            .orElseGet(() -> makeVolume(name, size));
    String target = known.map(Disks::targetOf).orElseGet(this::freeTarget);
    boolean seenAtOnce =
        alteration.plug(
            hypervisor,
            idOf(name),
            Map.of("size", Sizes.format(size)),
            domain -> dataDisk(domain, name).isPresent(),
            devices -> Disks.addData(devices, name, path, target));
    if (seenAtOnce && alteration.live().isPresent()) {
      alteration.owe(Chores.awaitDisk(name, Sizes.rounded(size)));
    }
  }

  /** Usually the site's own; but a snapshot puts an overlay on that, and others bring their own. */
  private Optional<Volume> volumeBehind(Xml disk, String own) {
    return survey
        .inventory()
        .ownVolume(own)
        .filter(volume -> disk.attribute("source", "file").equals(Optional.of(volume.path())))
        .or(() -> survey.inventory().volumeOf(disk));
  }

  /** Returns the path that it will have. */
  private String makeVolume(String name, long size) {
    String pool = survey.workshop().poolOf(node);
    needs.addAll(survey.pools().needs(pool));
    survey.pools().requireRoom(pool, size, idOf(name));
    Storage storage = survey.workshop().storage();
    String file = Names.data(node.name(), name);
    alteration.prepare(() -> storage.createBlank(pool, file, Sizes.rounded(size)));
    return survey.pools().folderOf(pool) + "/" + new Names(survey.workshop().owner()).marked(file);
  }

  /** QEMU grows a file that it has open, and libvirt any other. */
  private void grow(Volume volume, long size, Optional<Xml> inUseAs) {
    long capacity = Sizes.rounded(size);
    UUID uuid = alteration.mark().uuid();
    alteration.prepare(
        () ->
            inUseAs.ifPresentOrElse(
                disk -> hypervisor.compute().growDisk(uuid, Disks.targetOf(disk), capacity),
                () -> survey.workshop().storage().grow(volume, capacity)));
  }

  static MachineChange growth(String id, String key, Volume volume, long size) {
    return MachineChange.of(Action.UPDATE, id)
        .from(Map.of(key, Sizes.format(volume.capacity())))
        .to(Map.of(key, Sizes.format(size)));
  }

  private String freeTarget() {
    int position = 0;
    while (!targets.add(Disks.target(position))) {
      position++;
    }
    return Disks.target(position);
  }

  private String idOf(String name) {
    return "disk:" + node.name() + "/" + name;
  }

  private static Optional<Xml> dataDisk(Xml domain, String name) {
    return Optional.ofNullable(Disks.dataOf(domain).get(name));
  }
}
