package dev.drover.agent.handler.software;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a package manager is to do in one go.
 *
 * @param keep the packages that the manifest wants, which must not go along with others
 * @param upgrades those of the installs that are there already, in an older version than the latest
 * @param options the manifest's, for the package manager
 */
record Transaction(
    List<Install> installs,
    List<String> removals,
    Set<String> keep,
    List<String> upgrades,
    List<String> options) {
  record Install(String name, Optional<String> version) {}

  /** The installs, with the package manager's {@code separator} before each version. */
  List<String> installArguments(String separator) {
    return installs.stream()
        .map(install -> install.name() + install.version().map(separator::concat).orElse(""))
        .toList();
  }

  boolean isEmpty() {
    return installs.isEmpty() && removals.isEmpty();
  }
}
