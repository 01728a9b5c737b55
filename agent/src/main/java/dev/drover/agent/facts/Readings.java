package dev.drover.agent.facts;

import dev.drover.agent.host.Host;
import dev.drover.agent.host.HostFailure;
import java.util.List;

/**
 * Takes what cannot be read, such as a huge list of blocked hosts or a disk that has just gone, for
 * empty. A node must answer with whatever facts it has.
 */
record Readings(Host host) {
  String textOf(String path) {
    try {
      return host.readText(path).orElse("").strip();
    } catch (HostFailure unreadable) {
      return "";
    }
  }

  List<String> namesIn(String directory) {
    try {
      return host.list(directory);
    } catch (HostFailure unreadable) {
      return List.of();
    }
  }
}
