package dev.drover.controller.ansible.module;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A mode such as {@code u+rwX,o=r}. */
record SymbolicMode(String text) {
  private static final Pattern CLAUSE = Pattern.compile("([ugoa]*)([-+=])([rwxXst]*)");
  private static final int PERMISSIONS = 0777;
  private static final Map<Character, Integer> OF_WHOM =
      Map.of('u', 04700, 'g', 02070, 'o', 01007, 'a', 07777);
  private static final Map<Character, Integer> OF_LETTERS =
      Map.of('r', 0444, 'w', 0222, 'x', 0111, 'X', 0111, 's', 06000, 't', 01000);

  /** The bits that a mode turns on, and the permissions that it turns off. */
  record Effect(int on, int off) {
    /** The mode in octal, unless it depends on what the path had. */
    Optional<String> octal() {
      return Optional.of("%04o".formatted(on))
          .filter(unused -> ((on | off) & PERMISSIONS) == PERMISSIONS);
    }
  }

  static Optional<SymbolicMode> of(String text) {
    return Optional.of(new SymbolicMode(text))
        .filter(mode -> mode.clauses().stream().allMatch(CLAUSE.asMatchPredicate()));
  }

  /** What it does to a path. An {@code X} counts for a directory, and for what has an x already. */
  Effect on(boolean executable) {
    int on = 0;
    int off = 0;
    for (String written : clauses()) {
      MatchResult clause = CLAUSE.matcher(written).results().findFirst().orElseThrow();
      // With no one named, the usual umask keeps others from writing.
      int whom = clause.group(1).isEmpty() ? 07755 : bitsOf(clause.group(1), OF_WHOM);
      int bits =
          whom
              & bitsOf(executable ? clause.group(3) : clause.group(3).replace("X", ""), OF_LETTERS);
      int cleared =
          switch (clause.group(2)) {
            case "=" -> clause.group(1).isEmpty() ? 07777 : whom;
            case "-" -> bits;
            default -> 0;
          };
      int set = clause.group(2).equals("-") ? 0 : bits;
      on = (on & ~cleared) | set;
      // chmod leaves a directory's set-ID bits unless they are named.
      off = (off | (clause.group(2).equals("=") ? cleared & PERMISSIONS : cleared)) & ~set;
    }
    return new Effect(on, off);
  }

  /** The mode in octal, if that is the same for every path. */
  Optional<String> octal() {
    return on(true).octal().filter(unused -> on(true).equals(on(false)));
  }

  private List<String> clauses() {
    return Splitter.on(',').splitToList(text);
  }

  private static int bitsOf(String letters, Map<Character, Integer> meanings) {
    return letters
        .chars()
        .map(letter -> meanings.getOrDefault((char) letter, 0))
        .reduce(0, (some, more) -> some | more);
  }
}
