package dev.drover.controller.provider.libvirt;

import com.google.common.io.ByteSource;
import dev.drover.common.Failure;
import dev.drover.controller.download.Checksum;
import dev.drover.controller.download.Progress;
import dev.drover.controller.provider.Undo;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Changes to the site's volumes, one at a time: libvirt turns away a look into a pool while a
 * volume is being made there, and looks by itself after each upload. Names are given without their
 * mark.
 */
final class Storage {
  private final StorageApi api;
  private final Names names;

  Storage(Hypervisor hypervisor, Names names) {
    this.api = hypervisor.storage();
    this.names = names;
  }

  /** A whole image in a pool. */
  record Base(Volume volume, long virtualSize) {}

  /** Started before it is defined, so that a kill never leaves it stopped, and thus unknown. */
  synchronized void createPool(String pool) {
    UUID uuid = names.poolUuid(pool).orElseThrow();
    api.startPool(Pool.definitionOf(pool, uuid, Pool.usualPath(pool)));
    api.keepPool(pool);
  }

  synchronized void keepPool(String pool) {
    api.keepPool(pool);
  }

  synchronized void removePoolIfEmpty(Pool pool) {
    api.refreshPool(pool.name());
    if (api.volumes(pool.name(), name -> true).isEmpty()) {
      // The default pool's folder comes with libvirt.
      api.removePool(pool.name(), !pool.name().equals(Libvirt.DEFAULT_POOL));
    }
  }

  synchronized Optional<Base> base(String pool, Checksum content) {
    return Stream.of("qcow2", "raw")
        .map(format -> Names.base(content, format))
        .filter(name -> find(pool, Names.uploadFlag(name)).isEmpty())
        .flatMap(name -> find(pool, name).stream())
        .findFirst()
        .map(volume -> new Base(volume, virtualSize(volume)));
  }

  /** libvirt cannot rename a volume, so a flag stands beside one for as long as it is not whole. */
  synchronized void uploadBase(String pool, DiskImage image, Progress progress) {
    if (base(pool, image.checksum()).isPresent()) {
      return;
    }
    String name = Names.base(image.checksum(), image.format());
    String flagName = Names.uploadFlag(name);
    Volume flag = find(pool, flagName).orElseGet(() -> createFile(pool, flagName, 0));
    try {
      find(pool, name).ifPresent(api::deleteVolume);
      uploadChecked(createFile(pool, name, image.length()), image, progress);
      api.deleteVolume(flag);
    } catch (Failure failure) {
      throw Undo.after(
          failure,
          () -> {
            find(pool, name).ifPresent(api::deleteVolume);
            api.deleteVolume(flag);
          });
    }
  }

  synchronized Volume createOverlay(String name, long capacity, Volume base) {
    return api.createVolume(
        base.pool(), Volume.overlayDefinition(names.marked(name), capacity, base));
  }

  synchronized Volume createBlank(String pool, String name, long capacity) {
    return api.createVolume(pool, Volume.definitionOf(names.marked(name), capacity));
  }

  synchronized void replaceSeed(String pool, String node, ByteSource seed, Progress progress) {
    find(pool, Names.seed(node)).ifPresent(api::deleteVolume);
    try (InputStream bytes = seed.openStream()) {
      long length = seed.size();
      api.upload(createFile(pool, Names.seed(node), length), bytes, length, progress);
    } catch (IOException e) {
      throw new Failure("cannot read the agent's bundle: " + e, "install Drover again", e);
    }
  }

  synchronized Optional<Volume> find(String pool, String name) {
    return api.volumes(pool, found -> names.unmarked(found).equals(Optional.of(name))).stream()
        .findAny();
  }

  synchronized void grow(Volume volume, long capacity) {
    api.growVolume(volume, capacity);
  }

  synchronized void delete(Volume volume) {
    api.deleteVolume(volume);
  }

  private Volume createFile(String pool, String name, long length) {
    return api.createVolume(pool, Volume.fileDefinition(names.marked(name), length));
  }

  private void uploadChecked(Volume volume, DiskImage image, Progress progress) {
    Checksum.Algorithm algorithm = image.checksum().algorithm();
    MessageDigest digest = algorithm.newDigest();
    try (InputStream bytes = new DigestInputStream(Files.newInputStream(image.file()), digest)) {
      api.upload(volume, bytes, image.length(), progress);
    } catch (IOException e) {
      throw new Failure("cannot read " + image.file() + ": " + e, "check it, then apply again", e);
    }
    if (!algorithm.finish(digest).equals(image.checksum())) {
      throw new Failure(
          image.file() + " has changed since its checksum was taken",
          "apply again; if the file is in Drover's cache, delete it first");
    }
  }

  /** libvirt takes an upload for a raw file until its next look, so the header is read instead. */
  private long virtualSize(Volume base) {
    return Volume.formatOf(base.name()).equals("qcow2")
        ? DiskImage.qcow2VirtualSize(api.read(base, 0, DiskImage.HEADER_SIZE))
        : base.capacity();
  }
}
