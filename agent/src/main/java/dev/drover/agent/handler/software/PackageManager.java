package dev.drover.agent.handler.software;

import dev.drover.proto.RepositoryResource;
import java.util.List;
import java.util.Optional;

/** What differs between apt, dnf, zypper and rpm-ostree. */
interface PackageManager {
  /** The packages that the node has; on an image-based one, those that it will boot with. */
  Inventory inventory();

  /** The packages of the running system, if changes take effect only with a reboot. */
  default Optional<Inventory> booted() {
    return Optional.empty();
  }

  /**
   * Whether an install with these options would find a newer version of an installed package, in
   * the lists as they were last fetched. Its own hold makes no difference.
   */
  boolean isOutdated(String name, List<String> options);

  /** Fetches the lists that an install with these options would, as far as they can be had. */
  default void fetchLists(List<String> options) {}

  boolean isHeld(String name);

  void setHeld(String name, boolean held);

  void carryOut(Transaction transaction);

  /** Fetches the lists and upgrades all. The reasons for a reboot are those that only it knows. */
  SystemUpdate.Result upgradeAll();

  /** The files that make a repository known. */
  RepositoryFiles files(RepositoryResource repository);

  /** Fails if the package manager can no longer read its list of repositories. */
  default void checkRepositories() {}

  /** Fetches one repository's index, and fails if it cannot be had or trusted. */
  void refresh(RepositoryFiles repository);
}
