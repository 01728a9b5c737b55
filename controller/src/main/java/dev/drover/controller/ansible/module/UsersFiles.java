package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.manifest.tree.Value;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files that a task writes as another user than root. The agent writes them, and hands them
 * over.
 */
final class UsersFiles {
  private static final Pattern PLAIN_MODE = Pattern.compile("(?:0o?)?[0-7]{3}");

  private UsersFiles() {}

  /** Gives a task's files to its user, if they are all that it declares. */
  static void handOver(Call call) {
    if (call.takesOwnSettings()
        || call.declarations.isEmpty()
        || !call.declarations.stream()
            .allMatch(entry -> suits(entry) && !lendsRootsRights(entry, call))) {
      return;
    }
    Identity.of(call)
        .ifPresent(
            user -> {
              call.takeOwnSettings();
              call.declarations.stream()
                  .filter(UsersFiles::needsAnOwner)
                  .forEach(file -> file.set("owner", user));
              call.notes.add(
                  "root does it in place of its user"
                      + (call.declarations.stream()
                              .anyMatch(file -> file.fields().containsKey("owner"))
                          ? ", who owns the file; a new one has root's group, unless `group` names one"
                          : ""));
            });
  }

  /** A file that is only to be there may be someone else's, and a new one must not be root's. */
  private static boolean suits(Declaration entry) {
    Set<String> fields = entry.fields().keySet();
    return (entry.kind() == Kind.FILE && !fields.isEmpty() && !fields.contains("overwrite"))
        || (entry.kind() == Kind.LINE && !fields.contains("create"));
  }

  /** Root would run the validator, or be the group that a program runs as. */
  private static boolean lendsRootsRights(Declaration entry, Call call) {
    Map<String, Value> fields = entry.fields();
    return fields.containsKey("validate")
        || (!fields.containsKey("group")
            && Stream.ofNullable(fields.get("mode"))
                .anyMatch(
                    mode ->
                        call.preview(mode)
                            .filter(modes -> modes.stream().allMatch(PLAIN_MODE.asMatchPredicate()))
                            .isEmpty()));
  }

  private static boolean needsAnOwner(Declaration entry) {
    return entry.kind() == Kind.FILE
        && Stream.of("owner", "link", "state").noneMatch(entry.fields()::containsKey);
  }
}
