package dev.drover.controller.template;

import com.hubspot.jinjava.el.ext.AstDict;
import com.hubspot.jinjava.el.ext.ExtendedParser;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jinjava.de.odysseus.el.tree.impl.Builder;
import jinjava.de.odysseus.el.tree.impl.Scanner;
import jinjava.de.odysseus.el.tree.impl.Scanner.ScanException;
import jinjava.de.odysseus.el.tree.impl.Scanner.Symbol;
import jinjava.de.odysseus.el.tree.impl.Scanner.Token;
import jinjava.de.odysseus.el.tree.impl.ast.AstChoice;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import jinjava.de.odysseus.el.tree.impl.ast.AstNull;
import org.jspecify.annotations.Nullable;

/**
 * Jinjava's parser, with the rules replaced in which it follows Java's expression language and not
 * Jinja: precedence, tests after filters, named arguments and slices. None of the nodes that it
 * makes can name a Java property or method.
 */
final class ExpressionParser extends ExtendedParser {
  private static final Builder NO_FEATURES = new Builder();
  private static final Set<String> COMPARISONS = Set.of("==", "!=", "<", "<=", ">", ">=", "in");
  private static final Set<Symbol> BARE_ARGUMENTS =
      Set.of(
          Symbol.IDENTIFIER,
          Symbol.STRING,
          Symbol.INTEGER,
          Symbol.FLOAT,
          Symbol.TRUE,
          Symbol.FALSE,
          Symbol.LBRACK);
  private static final AstNode NONE = Computed.constant(None.NONE);

  /** What stands in a {@code for} tag: {@code names in items if condition}. */
  record Loop(List<String> names, AstNode items, @Nullable AstNode condition) {}

  /** What stands in a {@code set} tag. With no {@code =}, the value filters the tag's body. */
  record Assignment(List<Target> targets, AstNode value, boolean ofBody) {}

  /** A name, or {@code name.attribute}. */
  record Target(String name, @Nullable String attribute) {}

  /** What stands in a {@code macro} tag. */
  record Heading(String name, List<String> parameters, Map<String, AstNode> defaults) {}

  private final String source;

  private ExpressionParser(String source) {
    super(NO_FEATURES, "#{" + source + " }");
    this.source = source;
  }

  static AstNode expression(String source) {
    ExpressionParser parser = new ExpressionParser(source);
    return parser.whole(() -> parser.expr(true));
  }

  static Loop loop(String source) {
    ExpressionParser parser = new ExpressionParser(source);
    return parser.whole(parser::loopClause);
  }

  static Assignment assignment(String source) {
    ExpressionParser parser = new ExpressionParser(source);
    return parser.whole(parser::setClause);
  }

  static Heading heading(String source) {
    ExpressionParser parser = new ExpressionParser(source);
    return parser.whole(parser::macroClause);
  }

  /** What stands in a {@code with} tag: {@code name = value}, any number of times. */
  static Map<String, AstNode> assignments(String source) {
    ExpressionParser parser = new ExpressionParser("(" + source + ")");
    Arguments<AstNode> given = parser.whole(parser::arguments);
    if (!given.positional().isEmpty()) {
      throw new Mistake("cannot read `" + source.strip() + "`", "write `NAME = VALUE`");
    }
    return given.named();
  }

  private <T> T whole(Rule<T> rule) {
    try {
      consumeToken();
      consumeToken(Symbol.START_EVAL_DEFERRED);
      T result = rule.parse();
      if (getToken().getSymbol() != Symbol.END_EVAL) {
        throw unexpected("the end");
      }
      return result;
    } catch (ScanException | ParseException e) {
      throw new Mistake(
          "cannot read `" + source.strip() + "`", "look for a stray character or a huge number");
    }
  }

  @Override
  protected Scanner createScanner(String expression) {
    return new ExpressionScanner(expression);
  }

  @Override
  protected void fail(String expected) {
    throw unexpected(expected.equals("<IDENTIFIER>") ? "a name" : expected.replace('\'', '`'));
  }

  private Mistake unexpected(String expected) {
    boolean ended = getToken().getSymbol() == Symbol.END_EVAL;
    String found = ended ? "it ends early" : "`" + getToken().getImage() + "` is out of place";
    return new Mistake("cannot read `" + source.strip() + "`: " + found, "expected " + expected);
  }

  private Loop loopClause() throws ScanException, ParseException {
    List<String> names = targets(this::name);
    expect("in");
    return new Loop(names, or(true), accept("if") ? expr(true) : null);
  }

  private Assignment setClause() throws ScanException, ParseException {
    List<Target> targets = targets(() -> new Target(name(), accept(".") ? name() : null));
    if (!accept("=")) {
      return new Assignment(targets, filtersOn(Lookup.name(FilterTag.BODY)), true);
    }
    List<AstNode> items = new ArrayList<>();
    do {
      items.add(expr(true));
    } while (accept(","));
    return new Assignment(targets, items.size() == 1 ? items.get(0) : tuple(items), false);
  }

  private <T> List<T> targets(Rule<T> target) throws ScanException, ParseException {
    boolean bracketed = accept("(");
    List<T> targets = new ArrayList<>();
    do {
      targets.add(target.parse());
    } while (accept(","));
    if (bracketed) {
      expect(")");
    }
    return targets;
  }

  private Heading macroClause() throws ScanException, ParseException {
    String name = name();
    expect("(");
    Map<String, AstNode> defaults = new LinkedHashMap<>();
    Rule<String> parameter =
        () -> {
          String each = name();
          if (accept("=")) {
            defaults.put(each, expr(true));
          }
          return each;
        };
    return new Heading(name, separated(")", parameter), defaults);
  }

  /** {@code a if b}, with no {@code else}, prints nothing when it is false. */
  @Override
  protected AstChoice createAstChoice(AstNode condition, AstNode yes, AstNode no) {
    return new AstChoice(
        condition, yes, no instanceof AstNull ? Computed.constant(Undefined.NO_ELSE) : no);
  }

  @Override
  protected AstNode and(boolean required) throws ScanException, ParseException {
    AstNode left = negation();
    return accept("and") ? Nodes.and(left, and(true)) : left;
  }

  private AstNode negation() throws ScanException, ParseException {
    return accept("not") ? Nodes.not(negation()) : comparison();
  }

  private AstNode comparison() throws ScanException, ParseException {
    List<AstNode> operands = new ArrayList<>(List.of(sum()));
    List<String> operators = new ArrayList<>();
    while (COMPARISONS.contains(word()) || word().equals("not")) {
      operators.add(accept("not") ? "not " + expect("in") : consumeToken().getImage());
      operands.add(sum());
    }
    return operators.isEmpty() ? operands.get(0) : Nodes.comparison(operands, operators);
  }

  private AstNode sum() throws ScanException, ParseException {
    return binary(Set.of("+", "-"), () -> binary(Set.of("~"), this::product));
  }

  private AstNode product() throws ScanException, ParseException {
    return binary(Set.of("*", "/", "//", "%"), () -> binary(Set.of("**"), this::filtered));
  }

  private AstNode binary(Set<String> operators, Rule<AstNode> operand)
      throws ScanException, ParseException {
    AstNode left = operand.parse();
    while (operators.contains(word())) {
      left = Nodes.operation(consumeToken().getImage(), left, operand.parse());
    }
    return left;
  }

  private AstNode filtered() throws ScanException, ParseException {
    return filtersOn(signed());
  }

  private AstNode filtersOn(AstNode subject) throws ScanException, ParseException {
    AstNode value = subject;
    while (true) {
      if (accept("|")) {
        Builtin filter = Filters.ALL.get(qualifiedName());
        value =
            Nodes.call(filter, value, word().equals("(") ? arguments() : Arguments.of(List.of()));
      } else if (accept("is")) {
        value = accept("not") ? Nodes.not(test(value)) : test(value);
      } else {
        return value;
      }
    }
  }

  private AstNode test(AstNode subject) throws ScanException, ParseException {
    Builtin test = Predicates.ALL.get(qualifiedName());
    if (word().equals("(")) {
      return Nodes.call(test, subject, arguments());
    }
    boolean bare = BARE_ARGUMENTS.contains(getToken().getSymbol());
    return Nodes.call(test, subject, Arguments.of(bare ? List.of(value()) : List.of()));
  }

  private AstNode signed() throws ScanException, ParseException {
    return word().equals("-") || word().equals("+")
        ? Nodes.operation(consumeToken().getImage(), Computed.constant(0L), signed())
        : value();
  }

  @Override
  protected AstNode value() throws ScanException, ParseException {
    AstNode value = primary();
    while (true) {
      if (accept(".")) {
        value = attribute(value, name());
      } else if (accept("[")) {
        value = subscript(value);
      } else if (word().matches("\\.[0-9]{1,9}")) {
        // The scanner takes the `.0` of `list.0` for a fraction.
        String index = consumeToken().getImage();
        value = Lookup.member(value, Computed.constant(Long.valueOf(index.substring(1))), index);
      } else {
        return value;
      }
    }
  }

  private AstNode primary() throws ScanException, ParseException {
    if (getToken().getSymbol() == Symbol.IDENTIFIER) {
      String name = name();
      if (word().equals("(")) {
        return Nodes.function(name, arguments());
      }
      return name.equals("none") || name.equals("None") ? NONE : Lookup.name(name);
    }
    if (accept("[")) {
      List<AstNode> items = separated("]", () -> expr(true));
      return new Computed(evaluation -> evaluation.values(items));
    }
    if (accept("(")) {
      return parenthesized();
    }
    AstNode literal = literal();
    if (literal == null) {
      throw unexpected("a value");
    }
    return literal;
  }

  private AstNode parenthesized() throws ScanException, ParseException {
    List<AstNode> items = new ArrayList<>();
    if (!accept(")")) {
      items.add(expr(true));
      if (!accept(",")) {
        expect(")");
        return items.get(0);
      }
      items.addAll(separated(")", () -> expr(true)));
    }
    return tuple(items);
  }

  private static AstNode tuple(List<AstNode> items) {
    return new Computed(evaluation -> new Tuple(evaluation.values(items)));
  }

  @Override
  protected AstDict dict() throws ScanException, ParseException {
    expect("{");
    Map<AstNode, AstNode> entries = new LinkedHashMap<>();
    for (List<AstNode> entry : separated("}", this::entry)) {
      entries.put(entry.get(0), entry.get(1));
    }
    return Nodes.map(entries);
  }

  private List<AstNode> entry() throws ScanException, ParseException {
    AstNode key = expr(true);
    expect(":");
    return List.of(key, expr(true));
  }

  private AstNode attribute(AstNode owner, String name) throws ScanException, ParseException {
    if (!word().equals("(")) {
      return Lookup.member(owner, Computed.constant(name), "." + name);
    }
    return owner instanceof Lookup lookup && lookup.isName()
        ? Nodes.macroOrMethod(owner, name, arguments())
        : Nodes.call(Methods.ALL.get(name), owner, arguments());
  }

  private AstNode subscript(AstNode owner) throws ScanException, ParseException {
    AstNode start = word().equals(":") ? NONE : expr(true);
    if (!accept(":")) {
      expect("]");
      return Lookup.member(owner, start, "[...]");
    }
    AstNode stop = word().equals(":") || word().equals("]") ? NONE : expr(true);
    AstNode step = accept(":") && !word().equals("]") ? expr(true) : NONE;
    expect("]");
    return Nodes.slice(owner, start, stop, step);
  }

  private Arguments<AstNode> arguments() throws ScanException, ParseException {
    expect("(");
    List<AstNode> positional = new ArrayList<>();
    Map<String, AstNode> named = new LinkedHashMap<>();
    for (Map.Entry<String, AstNode> argument : separated(")", this::argument)) {
      if (argument.getKey().isEmpty()) {
        positional.add(argument.getValue());
      } else {
        named.put(argument.getKey(), argument.getValue());
      }
    }
    return new Arguments<>(positional, named);
  }

  private Map.Entry<String, AstNode> argument() throws ScanException, ParseException {
    String name = "";
    if (getToken().getSymbol() == Symbol.IDENTIFIER && word(lookahead(0)).equals("=")) {
      name = name();
      expect("=");
    }
    return Map.entry(name, expr(true));
  }

  private <T> List<T> separated(String closing, Rule<T> item) throws ScanException, ParseException {
    List<T> items = new ArrayList<>();
    while (!accept(closing)) {
      items.add(item.parse());
      if (!accept(",") && !word().equals(closing)) {
        throw unexpected("`,` or `" + closing + "`");
      }
    }
    return items;
  }

  /** A name such as {@code ansible.utils.ipwrap}, whose collection makes no difference here. */
  private String qualifiedName() throws ScanException, ParseException {
    String name = name();
    return accept(".") ? qualifiedName() : name;
  }

  private String name() throws ScanException, ParseException {
    if (word().isEmpty() || !Character.isJavaIdentifierStart(word().charAt(0))) {
      throw unexpected("a name");
    }
    return consumeToken().getImage();
  }

  private String expect(String word) throws ScanException, ParseException {
    if (!accept(word)) {
      throw unexpected("`" + word + "`");
    }
    return word;
  }

  private boolean accept(String word) throws ScanException, ParseException {
    boolean found = word().equals(word);
    if (found) {
      consumeToken();
    }
    return found;
  }

  private String word() {
    return word(getToken());
  }

  /** A token's text, unless it is a string or the end, which must not pass for punctuation. */
  private static String word(Token token) {
    return switch (token.getSymbol()) {
      case STRING, END_EVAL, EOF -> "";
      default -> token.getImage();
    };
  }

  private interface Rule<T> {
    T parse() throws ScanException, ParseException;
  }
}
