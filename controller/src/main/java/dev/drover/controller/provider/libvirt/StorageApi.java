package dev.drover.controller.provider.libvirt;

import dev.drover.controller.download.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Predicate;

/** The pools and volumes of a {@link Hypervisor}. */
interface StorageApi {
  List<Pool> pools();

  /** Makes its folder if need be, and starts a pool that lasts until libvirt stops. */
  void startPool(Xml definition);

  /** Makes a started pool last, and start when the host boots. */
  void keepPool(String pool);

  /** Deletes no file: the folder can only go if it is empty. */
  void removePool(String pool, boolean withFolder);

  /** Has libvirt look at the folder again, unless another client's work there is in the way. */
  void refreshPool(String pool);

  /** The volumes of a running pool whose names are {@code wanted}. */
  List<Volume> volumes(String pool, Predicate<String> wanted);

  /** Refuses a name that is taken. */
  Volume createVolume(String pool, Xml definition);

  void upload(Volume volume, InputStream bytes, long length, Progress progress) throws IOException;

  byte[] read(Volume volume, long offset, int length);

  /** Of a volume that no running VM has. It refuses to shrink one. */
  void growVolume(Volume volume, long capacity);

  void deleteVolume(Volume volume);
}
