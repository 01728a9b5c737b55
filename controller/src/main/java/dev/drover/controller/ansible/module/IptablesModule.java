package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Declaration;
import java.util.List;
import java.util.stream.Stream;

/** {@code iptables}, as a {@link Script}. */
final class IptablesModule {
  static final String SCRIPT = "iptables.sh";

  private static final List<String> TEXTS =
      List.of(
          "ip_version",
          "table",
          "chain",
          "protocol",
          "source",
          "destination",
          "in_interface",
          "out_interface",
          "source_port",
          "destination_port",
          "icmp_type",
          "jump",
          "goto",
          "to_destination",
          "to_source",
          "to_ports",
          "reject_with",
          "log_prefix",
          "log_level",
          "limit",
          "limit_burst",
          "comment");
  private static final List<String> LISTS = List.of("match", "ctstate", "destination_ports");

  private IptablesModule() {}

  static void translate(Call call) {
    Arguments arguments = call.arguments;
    arguments.ignore("wait");
    arguments.expect(false, "flush");
    arguments.expect(false, "chain_management");
    if (!arguments.has("chain")) {
      throw arguments.missing("chain");
    }
    Script script = new Script(call, SCRIPT);
    TEXTS.forEach(script::texts);
    LISTS.forEach(
        name ->
            arguments.take(name).ifPresent(list -> script.with(name, Arguments.joined(list, ","))));
    Declaration command =
        script
            .texts("policy", "action", "rule_num")
            .withState()
            .declare("rule", Stream.concat(TEXTS.stream(), LISTS.stream()).toArray(String[]::new));
    IptablesLockout.refuse(command, call);
    call.notes.add("the agent puts it back whenever it is gone, as after a reboot");
  }
}
