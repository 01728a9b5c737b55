package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Value;
import java.util.Optional;
import java.util.Set;

/** Who a task runs as. */
final class Identity {
  private Identity() {}

  /** Its user, unless that is root. Where nothing says whether it becomes root, it is taken to. */
  static Optional<Value> of(Call call) {
    Optional<Value> becomes = setting("become", "ansible_become", call);
    Optional<Value> other =
        setting("become_user", "ansible_become_user", call).filter(user -> isOther(user, call));
    if (becomes.filter(flag -> Trees.flag(flag).orElse(true)).isPresent()) {
      return other;
    }
    if (becomes.isEmpty() && other.isPresent()) {
      throw new Untranslatable(
          "it has `become_user` and no `become`, so its user depends on Ansible's `--become`",
          "add `become`, or import with `-e ansible_become=true`");
    }
    Optional<Value> login =
        setting("remote_user", "ansible_user", call).filter(user -> isOther(user, call));
    if (becomes.isEmpty() && login.isPresent()) {
      call.draft()
          .findings()
          .remark(
              call.context.play().position(),
              "this play has tasks with no `become`; they now run as root, not as the user who logs in");
      return Optional.empty();
    }
    return login;
  }

  /** Whether it says that it becomes root, rather than being taken to. */
  static boolean becomesRoot(Call call) {
    return setting("become", "ansible_become", call).flatMap(Trees::flag).orElse(false)
        && of(call).isEmpty();
  }

  private static boolean isOther(Value user, Call call) {
    return call.preview(user).filter(Set.of("root")::containsAll).isEmpty();
  }

  /** One that is the same on every host is written out. */
  private static Optional<Value> setting(String keyword, String variable, Call call) {
    return call.context
        .setting(keyword, variable, call.binder)
        .map(
            value ->
                call.preview(value)
                    .filter(texts -> texts.size() == 1 && call.binder.isCertain(variable))
                    .<Value>map(texts -> Trees.text(texts.iterator().next()))
                    .orElse(value));
  }
}
