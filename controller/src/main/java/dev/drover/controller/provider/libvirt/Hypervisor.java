package dev.drover.controller.provider.libvirt;

import com.google.common.collect.ListMultimap;
import java.util.Optional;

/**
 * The part of libvirt's API that Drover uses, with values in place of handles. It is safe to use
 * from many threads, and whatever libvirt refuses is a {@link dev.drover.common.Failure}.
 */
interface Hypervisor extends AutoCloseable {
  Host host();

  /** The IPv4 subnets of the host's interfaces, by their names; none if the host is remote. */
  ListMultimap<String, Subnet> hostSubnets();

  /** The bytes that a folder which is not there yet could hold; unknown if the host is remote. */
  Optional<Long> freeSpace(String folder);

  DomainApi compute();

  NetworkApi networking();

  StorageApi storage();

  @Override
  void close();
}
