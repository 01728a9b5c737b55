package dev.drover.controller.ansible.module;

import com.google.common.base.Splitter;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.proto.Node;
import dev.drover.proto.SchemaOptions;
import java.util.List;

/** A playbook's firewall leaves room for ssh, and the controller dials another port. */
final class AgentPort {
  /** An imported node has the default. */
  static final String PORT =
      Node.getDescriptor()
          .findFieldByNumber(Node.PORT_FIELD_NUMBER)
          .getOptions()
          .getExtension(SchemaOptions.defaultText);

  private AgentPort() {}

  /** {@code task} is the one that would keep the port open. */
  static Untranslatable shutUnless(String task) {
    return shut("put `" + task + "` before it, and import again");
  }

  static Untranslatable shut(String suggestion) {
    return new Untranslatable(
        "it may shut the agent's port, and lock the controller out", suggestion);
  }

  /** The order of tasks would not keep an entry from running when the opening fails, or waits. */
  static void waitFor(Declaration opening, Declaration entry) {
    if (!opening.equals(entry)) {
      entry.link("after", List.of(opening));
    }
  }

  /** {@code ports} are like {@code 22,7000:8000}. */
  static boolean isAmong(String ports) {
    int port = Integer.parseInt(PORT);
    return Splitter.on(',')
        .splitToStream(ports)
        .filter(range -> range.matches("\\d{1,5}(?::\\d{1,5})?"))
        .anyMatch(
            range ->
                Integer.parseInt(range.replaceFirst(":.*", "")) <= port
                    && port <= Integer.parseInt(range.replaceFirst(".*:", "")));
  }
}
