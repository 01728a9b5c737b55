package dev.drover.controller.provider.libvirt;

import dev.drover.common.Failure;
import dev.drover.controller.download.Progress;
import dev.drover.controller.provider.Owner;
import dev.drover.controller.provider.Sizes;
import dev.drover.controller.provider.Undo;
import dev.drover.controller.seed.Seed;
import dev.drover.proto.Vm;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/**
 * Makes, starts and deletes VMs. A VM is defined before its disks and undefined after them, and is
 * marked as incomplete meanwhile: so whatever a kill leaves can be found, and is safe to clear.
 */
final class VmLifecycle {
  private final DomainApi compute;
  private final Owner owner;
  private final Names names;
  private final Storage storage;
  private final ConsoleLogs logs;

  VmLifecycle(Hypervisor hypervisor, Owner owner, Storage storage, ConsoleLogs logs) {
    this.compute = hypervisor.compute();
    this.owner = owner;
    this.names = new Names(owner);
    this.storage = storage;
    this.logs = logs;
  }

  /** On failure it takes back all that it did, so that a corrected manifest starts afresh. */
  void create(Blueprint blueprint, byte[] joinFile, Progress progress) {
    String node = blueprint.node();
    String pool = blueprint.pool();
    logs.makeFolder();
    Storage.Base base = blueprint.base().get();
    long rootSize = blueprint.rootSize(base.virtualSize());
    Mark mark = blueprint.noteOn(Mark.of(owner, UUID.randomUUID())).in(Mark.Phase.INCOMPLETE);
    compute.defineDomain(blueprint.hardware().definition(node, mark, filesOf(blueprint)));
    List<Volume> made = new ArrayList<>();
    try {
      made.add(storage.createOverlay(Names.root(node), rootSize, base.volume()));
      blueprint
          .newDisks()
          .forEach(
              (disk, size) -> made.add(storage.createBlank(pool, Names.data(node, disk), size)));
      growKeptDisks(blueprint);
      writeSeed(mark, blueprint.seed(), pool, joinFile, progress);
      if (blueprint.vm().getAutostart()) {
        compute.autostartDomain(mark.uuid(), true);
      }
      if (blueprint.vm().getState() == Vm.State.STATE_STOPPED) {
        compute.setMark(mark.in(Mark.Phase.DORMANT));
      } else {
        startFirst(mark);
      }
    } catch (Failure failure) {
      throw Undo.after(
          failure,
          () -> {
            storage.find(pool, Names.seed(node)).ifPresent(made::add);
            delete(mark, made);
          });
    }
  }

  /** Starts a dormant VM, with a join certificate that is still good. */
  void wake(Mark mark, Seed seed, String pool, byte[] joinFile, Progress progress) {
    writeSeed(mark, seed, pool, joinFile, progress);
    try {
      startFirst(mark);
    } catch (Failure failure) {
      throw Undo.after(failure, () -> compute.setMark(mark));
    }
  }

  void start(Mark mark) {
    compute.startDomain(mark.uuid());
  }

  void delete(Mark mark, List<Volume> disks) {
    compute.stopDomain(mark.uuid());
    compute.setMark(mark.in(Mark.Phase.INCOMPLETE));
    disks.forEach(storage::delete);
    try {
      logs.delete(mark.note(Mark.NODE).orElseThrow());
    } catch (Failure unreachable) {
      // A log is not worth keeping a VM for; libvirt leaves its own log of each VM there too.
    }
    if (mark.note(Mark.NVRAM).isPresent()) {
      compute.domain(mark.uuid()).map(Domain::definition).ifPresent(this::reclaimNvram);
    }
    compute.undefineDomain(mark.uuid());
  }

  /** libvirt deletes UEFI's variables only with a VM whose definition still asks for UEFI. */
  private void reclaimNvram(Xml definition) {
    if (!Setting.FIRMWARE.read(definition).equals(Setting.UEFI)) {
      Setting.writeFirmware(definition, true);
      try {
        compute.defineDomain(definition);
      } catch (Failure noFirmwareAnyMore) {
        // One small file is not worth keeping a VM for.
      }
    }
  }

  private void growKeptDisks(Blueprint blueprint) {
    blueprint
        .keptDisks()
        .forEach(
            (disk, volume) -> {
              long size = Sizes.rounded(blueprint.vm().getDataDisksOrThrow(disk));
              if (size > volume.capacity()) {
                storage.grow(volume, size);
              }
            });
  }

  private void startFirst(Mark mark) {
    compute.setMark(mark.in(Mark.Phase.STARTED));
    start(mark);
  }

  private void writeSeed(Mark mark, Seed seed, String pool, byte[] joinFile, Progress progress) {
    storage.replaceSeed(
        pool, seed.hostname(), seed.disk(mark.uuid().toString(), joinFile), progress);
  }

  private Hardware.Files filesOf(Blueprint blueprint) {
    String node = blueprint.node();
    Function<String, String> path = name -> blueprint.folder() + "/" + names.marked(name);
    return new Hardware.Files(
        path.apply(Names.root(node)),
        path.apply(Names.seed(node)),
        blueprint.dataPaths(names),
        logs.path(node));
  }
}
