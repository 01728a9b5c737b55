package dev.drover.controller.ansible.play;

import dev.drover.controller.ansible.draft.Origin;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.ansible.variable.HostVariables;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A task or a handler.
 *
 * @param keys all that was written
 */
public record Task(Mapping keys, Action action, Context context) {
  /** The modules that change variables or the course of a run, and nothing on the node. */
  private static final Pattern STATELESS =
      Pattern.compile(
          "assert|debug|fail|find|getent|group_by|add_host|meta|pause|ping|set_fact|setup|slurp|stat|fetch"
              + "|wait_for(?:_connection)?|(?:include|import)\\w*|\\w+_(?:facts|info)");

  /** The names by which a playbook means the controller. */
  public static final Set<String> CONTROLLER = Set.of("localhost", "127.0.0.1");

  private static final Pattern ITEM = Pattern.compile("\\bitem\\b");

  public String module() {
    return action.module();
  }

  public String title() {
    return keys.get("name").filter(Text.class::isInstance).map(Trees::string).orElse("").strip();
  }

  public Origin origin() {
    boolean setsState =
        !STATELESS.matcher(module()).matches()
            && !isQuestion()
            && !isOfTheController()
            && !onlyLooks();
    return new Origin(keys.position(), title(), module(), setsState, () -> Masked.lines(this));
  }

  /** Whether it is a command that says it changes nothing, and keeps its answer. */
  public boolean isQuestion() {
    return Set.of("command", "shell").contains(module()) && keys.has("register") && neverChanges();
  }

  /** Its {@code failed_when}, unless that only says that it fails when it fails. */
  public Optional<Value> failedWhen() {
    String result = Pattern.quote(keys.get("register").flatMap(Trees::literal).orElse(""));
    Pattern usual = Pattern.compile(result + "(?: is (?:failed|failure)|\\.failed|\\.rc != 0)");
    return keys.get("failed_when")
        .filter(condition -> Trees.literal(condition).filter(usual.asMatchPredicate()).isEmpty());
  }

  /** Gives its {@code register} a meaning. */
  public void register(Definition result) {
    keys.get("register")
        .flatMap(Trees::literal)
        .ifPresent(name -> context.hosts().forEach(host -> host.set(name, result)));
  }

  public boolean neverChanges() {
    return keys.get("changed_when").flatMap(Trees::flag).equals(Optional.of(false));
  }

  /** {@code loop}, or its {@code with_} key. */
  public Optional<String> loopKey() {
    return keys.names().stream()
        .filter(key -> key.equals("loop") || key.startsWith("with_"))
        .findFirst();
  }

  /** Whether only one place in it reads the item of its loop. */
  boolean namesTheItemOnce() {
    return ITEM.matcher(YamlText.flow(keys.without("name"))).results().count() == 1;
  }

  /** Whether it says that it runs on the controller, and so on no node. */
  private boolean isOfTheController() {
    if (context.hosts().stream().map(HostVariables::name).anyMatch(CONTROLLER::contains)) {
      return false;
    }
    return keys.has("local_action")
        || context
            .keyword("delegate_to")
            .flatMap(Trees::literal)
            .filter(CONTROLLER::contains)
            .isPresent();
  }

  /** Whether it only looks: in check mode, or with a GET whose answer it keeps. */
  private boolean onlyLooks() {
    Value method = action.arguments().getOrDefault("method", Trees.text("GET"));
    return context.keyword("check_mode").flatMap(Trees::flag).orElse(false)
        || (module().equals("uri")
            && keys.has("register")
            && !action.arguments().containsKey("dest")
            && Trees.literal(method).filter(Set.of("GET", "HEAD")::contains).isPresent());
  }

  public Task in(Context other) {
    return new Task(keys, action, other);
  }
}
