package dev.drover.controller.ansible.variable;

import com.google.common.collect.Sets;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Vaults;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Scope;
import dev.drover.controller.template.TemplateFailure;
import dev.drover.controller.template.Unknown;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rewrites what one task reads, so that in the manifest it comes to what it does in Ansible. */
public final class Binder {
  private static final Scope ALL_UNKNOWN = Scope.of(List.of(), name -> Unknown.UNKNOWN);

  private static final int LONGEST_EXPRESSION = 4000;

  private final Meanings meanings;
  private final VariableScope scope;
  private final List<HostVariables> hosts;
  private final Map<String, String> loopVariables;
  private final UnaryOperator<String> files;
  private final List<String> underWay;
  private final boolean withinPartial;
  private final Map<String, String> bound = new HashMap<>();

  /** For what is read apart from any task, and so from any folder of files. */
  public Binder(Meanings meanings, VariableScope scope, List<HostVariables> hosts) {
    this(meanings, scope, hosts, Map.of(), UnaryOperator.identity());
  }

  /**
   * For what a task reads.
   *
   * @param loopVariables what takes the place of each
   * @param files brings a file that is looked up into the site, and gives its name there
   */
  public Binder(
      Meanings meanings,
      VariableScope scope,
      List<HostVariables> hosts,
      Map<String, String> loopVariables,
      UnaryOperator<String> files) {
    this(meanings, scope, hosts, loopVariables, files, List.of(), false);
  }

  private Binder(
      Meanings meanings,
      VariableScope scope,
      List<HostVariables> hosts,
      Map<String, String> loopVariables,
      UnaryOperator<String> files,
      List<String> underWay,
      boolean withinPartial) {
    this.meanings = meanings;
    this.scope = scope;
    this.hosts = hosts;
    this.loopVariables = loopVariables;
    this.files = files;
    this.underWay = underWay;
    this.withinPartial = withinPartial;
  }

  public Value value(Value value) {
    return Trees.replace(
        value,
        text ->
            text.templated() && !Vaults.isReference(text)
                ? text.with(template(text.text()))
                : text);
  }

  /** A condition, which may be a boolean or in braces. */
  public String condition(Value condition) {
    String text = Trees.string(condition).strip();
    String code =
        Trees.flag(condition)
            .filter(unused -> text.length() > 1)
            .map(String::valueOf)
            .or(() -> Jinja.onlyExpression(text))
            .orElse(text);
    if (Jinja.pieces(code).stream().anyMatch(Jinja.Piece::isCode)) {
      throw new Untranslatable("a condition is built with `{{ }}`", "write it as one expression");
    }
    return Jinja.onlyExpression(template("{{ " + code.replaceAll("\\s*\n\\s*", " ") + " }}"))
        .orElse(code);
  }

  /** The {@code set} tags that must start a template file, for it to see what it did in Ansible. */
  public List<String> preamble(String template) {
    Set<String> own = Reads.declaredIn(template);
    Map<String, String> aliases = new LinkedHashMap<>();
    for (Reads.Read read : Reads.inTemplate(template)) {
      Reads.Replacement replacement = read(read, own);
      if (replacement.swallowed() == 0
          && !replacement.code().equals(read.name())
          && (read.isGuarded() || !aliases.containsKey(read.name()))) {
        aliases.put(read.name(), replacement.code());
      }
    }
    check(template);
    // The others read the item as the manifest has it.
    return aliases.entrySet().stream()
        .sorted(Comparator.comparing(alias -> alias.getKey().equals("item")))
        .map(alias -> "{% set " + alias.getKey() + " = " + alias.getValue() + " %}")
        .toList();
  }

  /** A template file that reads probes in place of registered results. */
  public String withoutResults(String template) {
    Set<String> own = Reads.declaredIn(template);
    return Reads.replaceInTemplate(
        template,
        read ->
            Optional.of(read(read, own))
                .filter(result -> result.swallowed() > 0)
                .orElse(Reads.Replacement.of(read.name())));
  }

  /** An expression for the value that a variable has so far, if any host has one. */
  public Optional<String> earlier(String name) {
    Map<Optional<Definition>, List<HostVariables>> definitions = definitionsOf(name);
    return definitions.keySet().stream().allMatch(Optional::isEmpty)
        ? Optional.empty()
        : Optional.of(
            partial(name, definitions).orElseGet(() -> bind(name, name + "_before", definitions)));
  }

  /** What gives a variable its value, if that is the same on all hosts. */
  public Optional<Definition> definitionOf(String name) {
    Set<Optional<Definition>> all = definitionsOf(name).keySet();
    return all.size() == 1 ? all.iterator().next() : Optional.empty();
  }

  /** Whether the project gives a variable a value, on any host. */
  public boolean isSet(String name) {
    return definitionsOf(name).keySet().stream().anyMatch(Optional::isPresent);
  }

  /** Whether a variable has a value on every host, whatever its conditions come to. */
  public boolean isCertain(String name) {
    return definitionsOf(name).keySet().stream().allMatch(Optional::isPresent) && !isPartial(name);
  }

  /** Whether conditions decide if a variable has a value, on any host. */
  public boolean isPartial(String name) {
    return definitionsOf(name).keySet().stream()
        .flatMap(Optional::stream)
        .anyMatch(found -> found instanceof Definition.Given given && given.form.isPartial());
  }

  private String template(String template) {
    Set<String> own = Reads.declaredIn(template);
    String rewritten = Reads.replaceInTemplate(template, read -> read(read, own));
    check(rewritten);
    return rewritten;
  }

  private void check(String template) {
    try {
      meanings.templates().render(template, ALL_UNKNOWN);
    } catch (TemplateFailure e) {
      throw new Untranslatable(
          "Drover cannot render one of its templates: " + e.problem(), e.nextStep());
    }
    Groupings.check(template);
    fixedNames().keepThoseOfOtherHosts(template);
  }

  private FixedNames fixedNames() {
    return new FixedNames(this, meanings, underWay);
  }

  /** A binder for what another host sees of this one: nothing of a play or a role. */
  Binder fromOutside(HostVariables host) {
    return new Binder(
        meanings, VariableScope.of(scope.extra()), List.of(host), Map.of(), files, underWay, false);
  }

  Stream<String> names() {
    return hosts.stream().flatMap(scope::names);
  }

  boolean readsAProbe(String name) {
    return meanings.behind(Trees.expression(name), hosts).stream()
        .anyMatch(value -> Reads.namesIn(value).contains("facts"));
  }

  private Reads.Replacement read(Reads.Read read, Set<String> own) {
    String name = read.name();
    Optional<Pattern> computed =
        own.contains(name) ? Optional.empty() : ComputedNames.patternOf(read);
    if (computed.isPresent()) {
      fixedNames().keepComputed(computed.get(), name.equals("vars"));
      return Reads.Replacement.of(name);
    }
    Optional<Reads.Replacement> login = Logins.follow(read, this);
    if (login.isPresent()) {
      return login.get();
    }
    if (Lookups.isOne(read)) {
      return Lookups.follow(
          read, this, Sets.union(own, loopVariables.keySet()), files, meanings.environment());
    }
    String ofTheItem = loopVariables.get(name);
    if (ofTheItem != null && !own.contains(name)) {
      return Reads.Replacement.of(ofTheItem);
    }
    if (name.equals("ansible_facts")) {
      return Builtins.ofFacts(read, fact -> read(fact, Set.of()));
    }
    if (read.isCall() || Builtins.MAGIC.contains(name)) {
      return Reads.Replacement.of(name);
    }
    Map<Optional<Definition>, List<HostVariables>> definitions = definitionsOf(name);
    if (definitions.keySet().stream().allMatch(Optional::isEmpty)) {
      return own.contains(name)
          ? Reads.Replacement.of(name)
          : Builtins.of(read).orElseGet(() -> Reads.Replacement.of(variable(name)));
    }
    if (definitions.size() == 1
        && definitions.keySet().iterator().next().orElseThrow()
            instanceof Definition.Registered result) {
      return read.withDots(result.reader());
    }
    return Reads.Replacement.of(
        read.isGuarded() || withinPartial
            ? partial(name, definitions).orElseGet(() -> variable(name))
            : variable(name));
  }

  /** A variable cannot pass on that it is undefined, so its expression takes its place. */
  private Optional<String> partial(
      String name, Map<Optional<Definition>, List<HostVariables>> definitions) {
    return definitions.size() == 1
            && definitions.keySet().iterator().next().orElse(null) instanceof Definition.Given given
            && given.form.isPartial()
        ? Optional.of(requireShort(name, Jinja.operandOf(meaningOf(name, given, hosts).value())))
        : Optional.empty();
  }

  /**
   * Each task that asks whether such a variable is set, and then sets it, multiplies its length.
   */
  private static String requireShort(String name, String expression) {
    if (expression.length() > LONGEST_EXPRESSION) {
      throw new Untranslatable(
          "so many conditions decide whether `"
              + name
              + "` is set, that its expression has over "
              + LONGEST_EXPRESSION
              + " characters",
          "give it a default");
    }
    return expression;
  }

  String variable(String name) {
    return bound.computeIfAbsent(name, unused -> bind(name, name, definitionsOf(name)));
  }

  Map<Optional<Definition>, List<HostVariables>> definitionsOf(String name) {
    return hosts.stream()
        .collect(
            Collectors.groupingBy(
                host -> scope.find(name, host), LinkedHashMap::new, Collectors.toList()));
  }

  private String bind(
      String name, String preferred, Map<Optional<Definition>, List<HostVariables>> definitions) {
    Map<HostVariables, Meanings.Meaning> wanted = new LinkedHashMap<>();
    for (Map.Entry<Optional<Definition>, List<HostVariables>> share : definitions.entrySet()) {
      Meanings.Meaning meaning =
          share
              .getKey()
              .map(definition -> meaningOf(name, definition, share.getValue()))
              .orElse(Meanings.Meaning.UNDEFINED);
      // In a manifest, no variable sees the item of a loop.
      if (!loopVariables.isEmpty() && readsItem(meaning.value())) {
        if (definitions.size() > 1) {
          throw new Untranslatable(
              "`" + name + "` reads the loop's item, and differs from host to host",
              "write it out in the task");
        }
        return Jinja.operandOf(meaning.value());
      }
      share.getValue().forEach(host -> wanted.put(host, meaning));
    }
    return meanings.name(preferred, wanted);
  }

  private static boolean readsItem(Value value) {
    return value.any(
        part ->
            part instanceof Text text
                && Reads.namesIn(text).contains("item")
                && !Reads.declaredIn(text.text()).contains("item"));
  }

  private Meanings.Meaning meaningOf(
      String name, Definition definition, List<HostVariables> among) {
    if (definition instanceof Definition.Lost lost) {
      throw new Untranslatable(lost.reason(), lost.suggestion());
    }
    if (definition instanceof Definition.FoundFile) {
      throw new Untranslatable(
          "it reads `" + name + "`, which holds a path on the controller",
          "give that path only to an include");
    }
    if (!(definition instanceof Definition.Given given)) {
      throw new Untranslatable(
          "it reads the result `" + name + "` in a way that no probe can stand for",
          "read it in one play, and only its parts");
    }
    if (underWay.contains(name)) {
      throw new Untranslatable(
          "the variable `" + name + "` refers to itself", "give one of the two another name");
    }
    List<String> deeper = Stream.concat(underWay.stream(), Stream.of(name)).toList();
    return Meanings.Meaning.of(
        given,
        given.form.isLazy() && given.value.templated()
            ? new Binder(
                    meanings, scope, among, loopVariables, files, deeper, given.form.isPartial())
                .value(given.value)
            : given.value);
  }
}
