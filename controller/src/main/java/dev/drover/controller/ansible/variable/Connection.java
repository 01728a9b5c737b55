package dev.drover.controller.ansible.variable;

import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Value;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a host's connection variables into the keys of its node. */
public final class Connection {
  static final Set<String> VARIABLES =
      Set.of(
          "ansible_host",
          "ansible_ssh_host",
          "ansible_user",
          "ansible_ssh_user",
          "ansible_port",
          "ansible_ssh_port",
          "ansible_private_key_file",
          "ansible_ssh_private_key_file",
          "ansible_connection");

  private static final Pattern JUMP =
      Pattern.compile("(?:-J\\s*|ProxyJump[= ])([\\w@.:-]+)(?![\\w@.:,-])");

  private final HostVariables host;
  private final Binder binder;
  private final Preview.Trial trial;

  /** What is read here is read apart from any task, and claims no name. */
  public Connection(HostVariables host, VariableScope scope, Preview preview) {
    Meanings meanings = new Meanings(List.of(host), Map.of());
    this.host = host;
    this.binder = new Binder(meanings, scope, List.of(host));
    this.trial = preview.of(meanings).trials(List.of(host), List.of(), Optional.empty()).get(0);
  }

  /** The node's keys. {@code remarks} is told of what has no counterpart. */
  public Map<String, Value> keys(Consumer<String> remarks) {
    Map<String, Value> keys = new LinkedHashMap<>();
    String kind =
        setting(remarks, "ansible_connection")
            .orElse(host.name.equals("localhost") ? "local" : "ssh");
    Optional<String> address = setting(remarks, "ansible_ssh_host", "ansible_host");
    if (kind.equals("local")) {
      keys.put("local", Trees.scalar(true));
      address.ifPresent(text -> keys.put("address", Trees.text(text)));
      return keys;
    }
    if (!kind.matches("(?:ansible\\.builtin\\.)?(?:ssh|smart|paramiko(?:_ssh)?)")) {
      remarks.accept(
          host.name + " is reached through `" + kind + "`; give it its agent with a join file");
    }
    keys.put("address", Trees.text(address.orElse(host.name)));
    Map<String, Value> ssh = new LinkedHashMap<>();
    setting(remarks, "ansible_ssh_user", "ansible_user")
        .ifPresent(user -> ssh.put("user", Trees.text(user)));
    setting(remarks, "ansible_ssh_port", "ansible_port")
        .ifPresent(port -> ssh.put("port", Trees.scalar(port)));
    setting(remarks, "ansible_ssh_private_key_file", "ansible_private_key_file")
        .map(
            key -> key.startsWith("~") ? key : Path.of(key).toAbsolutePath().normalize().toString())
        .ifPresent(key -> ssh.put("key", Trees.text(key)));
    if (!ssh.isEmpty()) {
      keys.put("ssh", Trees.map(ssh));
    }
    for (String variable : List.of("ansible_ssh_common_args", "ansible_ssh_extra_args")) {
      Matcher jump = JUMP.matcher(setting(remarks, variable).orElse(""));
      if (jump.find()) {
        keys.put("jump", Trees.text(jump.group(1)));
      } else if (host.inventory.containsKey(variable)) {
        remarks.accept(
            "`"
                + variable
                + "` of "
                + host.name
                + " has no effect; put its options in ~/.ssh/config");
      }
    }
    return keys;
  }

  private Optional<String> setting(Consumer<String> remarks, String... names) {
    for (String name : names) {
      if (host.inventory.get(name) instanceof Definition.Given given) {
        Optional<String> text = evaluate(given.value);
        if (text.isEmpty()) {
          remarks.accept(
              "`"
                  + name
                  + "` of "
                  + host.name
                  + " is not known from plain variables; set it on the node");
        }
        return text;
      }
    }
    return Optional.empty();
  }

  private Optional<String> evaluate(Value value) {
    try {
      return trial.value(binder.value(value)).flatMap(Trees::literal);
    } catch (Untranslatable unknown) {
      return Optional.empty();
    }
  }
}
