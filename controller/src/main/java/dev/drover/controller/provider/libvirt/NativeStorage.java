package dev.drover.controller.provider.libvirt;

import static dev.drover.controller.provider.libvirt.NativeCalls.call;
import static dev.drover.controller.provider.libvirt.NativeCalls.ifPresent;
import static dev.drover.controller.provider.libvirt.NativeCalls.names;
import static dev.drover.controller.provider.libvirt.NativeCalls.run;
import static dev.drover.controller.provider.libvirt.NativeCalls.with;

import dev.drover.controller.download.Progress;
import dev.drover.controller.provider.libvirt.NativeCalls.Query;
import dev.drover.controller.provider.libvirt.NativeCalls.Use;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.libvirt.Connect;
import org.libvirt.LibvirtException;
import org.libvirt.StoragePool;
import org.libvirt.StorageVol;
import org.libvirt.Stream;

/** The pools and volumes of a {@link NativeHypervisor}. */
final class NativeStorage implements StorageApi {
  // The binding lacks this constant of libvirt's headers.
  private static final int POOL_CREATE_WITH_BUILD = 1;

  private final Connect connection;

  NativeStorage(Connect connection) {
    this.connection = connection;
  }

  @Override
  public List<Pool> pools() {
    return names(
            "list its pools", connection::listStoragePools, connection::listDefinedStoragePools)
        .stream()
        .flatMap(name -> ifPresent("describe " + name, () -> describePool(name)).stream())
        .toList();
  }

  private Pool describePool(String name) throws LibvirtException {
    return withPool(
        name,
        pool ->
            new Pool(
                Xml.parse(pool.getXMLDesc(0)),
                pool.isActive() == 1,
                pool.isPersistent() == 1 && pool.getAutostart()));
  }

  @Override
  public void startPool(Xml definition) {
    run(
        "make the pool",
        () ->
            connection.storagePoolCreateXML(definition.toString(), POOL_CREATE_WITH_BUILD).free());
  }

  @Override
  public void keepPool(String name) {
    onPool(
        "define the pool " + name,
        name,
        pool -> {
          connection.storagePoolDefineXML(pool.getXMLDesc(0), 0).free();
          pool.setAutostart(1);
        });
  }

  @Override
  public void removePool(String name, boolean withFolder) {
    onPool(
        "remove the pool " + name,
        name,
        pool -> {
          boolean persistent = pool.isPersistent() == 1;
          pool.destroy();
          if (persistent && withFolder) {
            pool.delete(0);
          }
          if (persistent) {
            pool.undefine();
          }
        });
  }

  @Override
  public void refreshPool(String name) {
    onPool(
        "look into the pool " + name,
        name,
        pool -> {
          try {
            pool.refresh(0);
          } catch (LibvirtException e) {
            // A pool that is merely busy keeps running; libvirt stops one that it cannot read.
            if (pool.isActive() != 1) {
              throw e;
            }
          }
        });
  }

  @Override
  public List<Volume> volumes(String pool, Predicate<String> wanted) {
    String what = "list the volumes of the pool " + pool;
    return Arrays.stream(call(what, () -> withPool(pool, StoragePool::listVolumes)))
        .filter(wanted)
        .sorted()
        .flatMap(name -> ifPresent(what, () -> describeVolume(pool, name)).stream())
        .toList();
  }

  private Volume describeVolume(String pool, String name) throws LibvirtException {
    return Volume.read(pool, Xml.parse(withVolume(pool, name, volume -> volume.getXMLDesc(0))));
  }

  @Override
  public Volume createVolume(String pool, Xml definition) {
    String name = definition.text("name").orElseThrow();
    String what = "make the volume " + name;
    onPool(what, pool, handle -> handle.storageVolCreateXML(definition.toString(), 0).free());
    return call(what, () -> describeVolume(pool, name));
  }

  @Override
  public void upload(Volume volume, InputStream bytes, long length, Progress progress)
      throws IOException {
    String what = "upload " + volume.name();
    Consumer<Stream> open = stream -> onVolume(what, volume, it -> it.upload(stream, 0, length, 0));
    new NativeStreams(connection).upload(what, open, bytes, length, progress);
  }

  @Override
  public byte[] read(Volume volume, long offset, int length) {
    String what = "read " + volume.name();
    return new NativeStreams(connection)
        .download(
            what, stream -> onVolume(what, volume, it -> it.download(stream, offset, length, 0)));
  }

  @Override
  public void growVolume(Volume volume, long capacity) {
    onVolume("grow the volume " + volume.name(), volume, handle -> handle.resize(capacity, 0));
  }

  @Override
  public void deleteVolume(Volume volume) {
    onVolume("delete the volume " + volume.name(), volume, handle -> handle.delete(0));
  }

  private void onPool(String what, String name, Use<StoragePool> use) {
    run(what, () -> withPool(name, use));
  }

  private void onVolume(String what, Volume volume, Use<StorageVol> use) {
    run(what, () -> withVolume(volume.pool(), volume.name(), use));
  }

  private <T> T withPool(String name, Query<StoragePool, T> query) throws LibvirtException {
    return with(connection.storagePoolLookupByName(name), StoragePool::free, query);
  }

  private <T> T withVolume(String pool, String name, Query<StorageVol, T> query)
      throws LibvirtException {
    return with(withPool(pool, it -> it.storageVolLookupByName(name)), StorageVol::free, query);
  }
}
