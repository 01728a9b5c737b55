package dev.drover.controller.ansible.source;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the variables that Jinja code reads, and puts other code in their place. */
public final class Reads {
  private static final Pattern TOKEN = Pattern.compile("(?s)" + Jinja.STRING + "|\\w+|\\S");
  private static final Pattern ASSIGNED = Pattern.compile("\\s*=(?!=)");
  private static final Pattern GUARDED =
      Pattern.compile(
          "(?:\\.\\w+|\\[[^\\]]*])*+\\s*(?:is\\s+(?:not\\s+)?(?:un)?defined|\\|\\s*(?:default|d))\\b");
  private static final Pattern ACCESS =
      Pattern.compile("\\G(?:\\[['\"](?<key>[A-Za-z_]\\w*)['\"]]|\\.\\w+|\\[[\\w.]+])");
  private static final Pattern DECLARATION =
      Pattern.compile("(?s)for\\s(.+?)\\sin\\b|set\\s([^=]+)|macro\\s(.+)");
  private static final Pattern WITHIN = Pattern.compile("(?:^with|,)\\s*(\\w+)\\s*=(?!=)");
  private static final Set<String> KEYWORDS =
      Set.of(
          "and", "or", "not", "in", "is", "if", "else", "true", "false", "none", "True", "False",
          "None");

  /**
   * One read of a variable.
   *
   * @param rest the code after its name
   * @param searched whether it follows {@code in}
   */
  public record Read(String name, String rest, boolean searched) {
    public Read(String name, String rest) {
      this(name, rest, false);
    }

    /** Whether the code allows for the variable's being undefined. */
    public boolean isGuarded() {
      return GUARDED.matcher(rest).lookingAt();
    }

    /** Has a reader that knows only {@code .key} take {@code ['key']} too. */
    public Replacement withDots(Function<Read, Replacement> reader) {
      Matcher access = ACCESS.matcher(rest);
      StringBuilder dotted = new StringBuilder();
      NavigableMap<Integer, Integer> lengthsSaved = new TreeMap<>(Map.of(0, 0));
      int done = 0;
      while (access.find()) {
        dotted.append(access.group("key") == null ? access.group() : "." + access.group("key"));
        done = access.end();
        lengthsSaved.put(dotted.length(), done - dotted.length());
      }
      Replacement found = reader.apply(new Read(name, dotted + rest.substring(done), searched));
      int saved = requireNonNull(lengthsSaved.floorEntry(found.swallowed())).getValue();
      return new Replacement(found.code(), found.swallowed() + saved);
    }

    public boolean isCall() {
      return rest.stripLeading().startsWith("(");
    }
  }

  /**
   * What takes the place of a read.
   *
   * @param swallowed how many characters after the name it also replaces
   */
  public record Replacement(String code, int swallowed) {
    public static Replacement of(String code) {
      return new Replacement(code, 0);
    }
  }

  private Reads() {}

  public static String replaceInTemplate(String template, Function<Read, Replacement> change) {
    return Jinja.mask(
        template,
        piece ->
            piece.isCode()
                ? replace(piece.source(), piece.role() == Jinja.Role.TAG, change)
                : piece.source());
  }

  public static List<Read> inTemplate(String template) {
    List<Read> reads = new ArrayList<>();
    replaceInTemplate(
        template,
        read -> {
          reads.add(read);
          return Replacement.of(read.name());
        });
    return reads;
  }

  /** The names that the templates anywhere within a value read. */
  public static Set<String> namesIn(Value value) {
    Set<String> names = new LinkedHashSet<>();
    value.any(
        part -> {
          if (part instanceof Text text && text.templated()) {
            inTemplate(text.text()).forEach(read -> names.add(read.name()));
          }
          return false;
        });
    return names;
  }

  /** The names that a template gives to its loops, macros and own variables. */
  public static Set<String> declaredIn(String template) {
    Set<String> names = new HashSet<>();
    for (Jinja.Piece piece : Jinja.pieces(template)) {
      if (piece.role() == Jinja.Role.TAG) {
        Matcher declaration = DECLARATION.matcher(piece.code());
        if (declaration.lookingAt()) {
          names.addAll(Splitter.onPattern("\\W+").splitToList(declaration.group()));
          names.add("loop");
        }
        if (piece.code().matches("(?s)with\\s.*")) {
          WITHIN.matcher(piece.code()).results().forEach(name -> names.add(name.group(1)));
        }
      }
    }
    return names;
  }

  private static String replace(String code, boolean tag, Function<Read, Replacement> change) {
    StringBuilder result = new StringBuilder();
    Matcher token = TOKEN.matcher(code);
    String previous = "";
    boolean awaitsTagName = tag;
    int done = 0;
    while (token.find(done)) {
      String word = token.group();
      boolean isName = Character.isLetter(word.charAt(0)) || word.charAt(0) == '_';
      String rest = isName ? code.substring(token.end()) : "";
      boolean isRead =
          isName
              && !awaitsTagName
              && !KEYWORDS.contains(word)
              && !Set.of(".", "|", "is").contains(previous)
              && !ASSIGNED.matcher(rest).lookingAt();
      Replacement next =
          isRead ? change.apply(new Read(word, rest, previous.equals("in"))) : Replacement.of(word);
      result.append(code, done, token.start()).append(next.code());
      done = token.end() + next.swallowed();
      awaitsTagName &= !isName;
      previous = previous.equals("is") && word.equals("not") ? previous : word;
    }
    return result.append(code.substring(done)).toString();
  }
}
