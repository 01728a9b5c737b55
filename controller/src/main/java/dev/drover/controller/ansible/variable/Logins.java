package dev.drover.controller.ansible.variable;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which a role asks for the user who logs in. */
public final class Logins {
  /** The variable that names that user. */
  public static final String USER = "ansible_user";

  private static final Pattern OF_SUDO = Pattern.compile("\\.SUDO_USER\\b|\\[['\"]SUDO_USER['\"]]");
  private static final Pattern OR_THE_OPERATOR =
      Pattern.compile(
          "\\s*\\|\\s*d(?:efault)?\\(\\s*lookup\\(['\"]env['\"],\\s*['\"]\\w+['\"]\\)\\s*\\)");

  private Logins() {}

  static Optional<Reads.Replacement> follow(Reads.Read read, Binder binder) {
    if (read.name().equals(USER) && read.isGuarded() && !binder.isSet(USER)) {
      return Optional.of(Reads.Replacement.of(USER));
    }
    Matcher sudo = OF_SUDO.matcher(read.rest());
    if (read.name().equals("ansible_env") && sudo.lookingAt()) {
      if (binder.isSet(USER)) {
        return Optional.of(user(binder, sudo.end()));
      }
      return Optional.of(new Reads.Replacement(USER, sudo.end()))
          .filter(unused -> read.isGuarded());
    }
    Matcher fallback = OR_THE_OPERATOR.matcher(read.rest());
    return read.name().equals(USER) && fallback.lookingAt() && binder.isCertain(USER)
        ? Optional.of(user(binder, fallback.end()))
        : Optional.empty();
  }

  private static Reads.Replacement user(Binder binder, int swallowed) {
    return new Reads.Replacement(Jinja.operandOf(binder.value(Trees.expression(USER))), swallowed);
  }
}
