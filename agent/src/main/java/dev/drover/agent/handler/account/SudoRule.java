package dev.drover.agent.handler.account;

import dev.drover.agent.handler.Change;
import dev.drover.agent.handler.OwnedFiles;
import dev.drover.agent.handler.Value;
import dev.drover.agent.host.Attributes;
import dev.drover.agent.host.Command;
import dev.drover.agent.host.Host;
import dev.drover.proto.UserResource.Sudo;

/** A user's own file in {@code /etc/sudoers.d}. */
final class SudoRule {
  private static final String DIRECTORY = "/etc/sudoers.d";

  private SudoRule() {}

  static Value observe(Host host, String user) {
    return OwnedFiles.observe(host, path(user));
  }

  static Value wanted(String user, Sudo sudo) {
    return switch (sudo) {
      case SUDO_PASSWORD -> rule(user, "ALL");
      case SUDO_PASSWORDLESS -> rule(user, "NOPASSWD: ALL");
      case SUDO_NONE, SUDO_UNSPECIFIED, UNRECOGNIZED -> Value.ABSENT;
    };
  }

  /** Without sudo there is no visudo; the rule then waits, unchecked, for sudo to come. */
  static void apply(Host host, String user, Change<UserAspect> change) {
    if (!host.exists(DIRECTORY)) {
      host.makeDirectory(DIRECTORY, Attributes.ofMode(0750));
    }
    boolean checkable = host.run(Command.query("visudo", "--version")).ok();
    OwnedFiles.apply(host, path(user), change, checkable ? "visudo -c -f %s" : "");
  }

  /** Unquoted, a name in capitals would be an alias, and {@code ALL} everybody. */
  private static Value rule(String user, String commands) {
    String text = "# Written by Drover.\n\"" + user + "\" ALL=(ALL:ALL) " + commands + "\n";
    return OwnedFiles.file(text, 0440).with(OwnedFiles.OWNER, "root");
  }

  /** sudo passes over a file with a dot in its name. */
  static String path(String user) {
    return DIRECTORY + "/drover-" + user.replace(".", "%2E");
  }
}
