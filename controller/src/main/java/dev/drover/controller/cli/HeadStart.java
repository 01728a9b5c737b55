package dev.drover.controller.cli;

import dev.drover.common.session.Dialer;
import dev.drover.controller.state.Drivers;
import dev.drover.proto.ManifestProto;
import dev.drover.proto.SessionProto;
import java.util.List;
import java.util.Set;

/**
 * Loads on a second core, while the first reads the arguments and the manifest, the libraries that
 * a command will need later. Loading is most of a short command's time.
 */
final class HeadStart {
  private static final Set<String> DIALLING = Set.of("apply", "plan", "status", "exec", "facts");

  private HeadStart() {}

  static void begin(List<String> arguments) {
    Thread thread = new Thread(() -> load(arguments), "head start");
    thread.setDaemon(true);
    // What fails here fails again where it is needed, and is explained there.
    thread.setUncaughtExceptionHandler((failed, error) -> {});
    thread.start();
  }

  private static void load(List<String> arguments) {
    ManifestProto.getDescriptor();
    if (arguments.stream().anyMatch(DIALLING::contains)) {
      Drivers.load();
      SessionProto.getDescriptor();
      Dialer.load();
    }
  }
}
