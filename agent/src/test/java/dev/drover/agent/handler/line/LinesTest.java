package dev.drover.agent.handler.line;

import static dev.drover.proto.Result.RESULT_PENDING;
import static dev.drover.proto.Result.RESULT_UNCHANGED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.agent.contract.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinesTest {
  private static final List<String> FOREIGN_LINES =
      List.of(
          "",
          "  ",
          "# comment",
          "other = 1",
          "other = 1",
          "caf\u00e9 in Latin-1",
          "\ttab\\1$1",
          "a\rb");
  private static final List<String> TOUCHED_LINES =
      List.of("key=1", "key=2", "key=new", "#key=0", "[keys]");
  private static final List<String> EDITS =
      List.of(
          "line: 'key=new'",
          "line: 'key=new' match: '^#?key='",
          "line: 'key=new' match: '^#key'",
          "line: 'key=new' insert_before: 'comment'",
          "line: 'key=new' insert_after: '^other'",
          "line: 'key=new' insert_before: 'BOF'",
          "option: 'key' value: 'new' spaces: false",
          "section: 'keys' option: 'key' value: 'new' spaces: false",
          "section: 'keys' option: 'key' state: PRESENCE_ABSENT",
          "line: 'key=1' state: PRESENCE_ABSENT",
          "match: 'key=' state: PRESENCE_ABSENT",
          "match: '^key=([0-9])' replace: 'key=was-\\\\1'",
          "block: 'key=a\\nkey=b' insert_after: 'comment'");

  private Sandbox sandbox;

  @BeforeEach
  void makeSandbox(@TempDir Path directory) throws IOException {
    sandbox = new Sandbox(directory);
  }

  @Test
  void anyEditOfAnyFileIsStableTouchesOnlyItsLinesAndIsUndoneExactly() throws IOException {
    Random random = new Random(20_260_101);
    for (int round = 0; round < 250; round++) {
      String original = randomFile(random);
      String resource = line(EDITS.get(random.nextInt(EDITS.size())));
      String description = resource + " on " + original.replace("\r", "\\r").replace("\n", "\\n");
      Files.writeString(sandbox.path("/f"), original, ISO_8859_1);

      assertThat(sandbox.apply(resource).getResources(0).getMessage()).as(description).isEmpty();
      assertThat(sandbox.plan(resource).getResources(0).getResult())
          .as(description)
          .isEqualTo(RESULT_UNCHANGED);
      assertThat(foreignPart(Files.readString(sandbox.path("/f"), ISO_8859_1)))
          .as(description)
          .isEqualTo(foreignPart(original));

      sandbox.apply();
      assertThat(Files.readString(sandbox.path("/f"), ISO_8859_1))
          .as(description)
          .isEqualTo(original);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "line: 'x' match: '^a'                     | a1,b,x",
        "line: 'x\\n' insert_after: '^a1'          | a1,x,b,a2",
        "line: 'x' insert_before: '^a'             | a1,b,x,a2",
        "line: 'x' insert_before: 'nothing'        | a1,b,a2,x",
        "line: 'x' insert_before: 'BOF'            | x,a1,b,a2",
        "match: '^a' state: PRESENCE_ABSENT        | b",
        "match: 'a(.)' replace: '$1 \\\\g<1>0'     | $1 10,b,$1 20",
      })
  void editsGoWhereTheyAreTold(String fields, String lines) throws IOException {
    sandbox.write("/f", "a1\nb\na2\n");

    sandbox.apply(line(fields));

    assertThat(sandbox.read("/f")).isEqualTo(lines.replace(',', '\n') + "\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "line: 'a\\nroot ALL=ALL'                  | holds a line break",
        "line: 'a' match: '('                      | is no regular expression",
        "match: 'a\\\\nb' replace: 'c'             | looks for a line break",
        "match: 'a' replace: 'aa'                  | again at each run",
        "match: 'a' replace: '\\\\2'               | has no group 2",
        "line: 'a' match: '(.*a){20}b'             | takes too long",
        "block: '# END drover edit'                | holds a marker line",
        "line: 'b' validate: 'false'               | was refused",
      })
  void anUnsoundEditIsRefusedAndChangesNothing(String fields, String problem) throws IOException {
    String text = "a".repeat(60) + "\n";
    sandbox.write("/f", text);

    assertThat(sandbox.apply(line(fields)).getResources(0).getMessage()).contains(problem);
    assertThat(sandbox.read("/f")).isEqualTo(text);
  }

  @Test
  void aBlockWithItsOwnMarkerTakesOverThatOfAnotherTool() throws IOException {
    sandbox.write("/f", "first\n; BEGIN theirs\nold\n; END theirs\nlast\n");

    sandbox.apply(line("block: 'new' marker: '; {mark} theirs'"));

    assertThat(sandbox.read("/f")).isEqualTo("first\n; BEGIN theirs\nnew\n; END theirs\nlast\n");
  }

  @Test
  void aBlockWhoseEndIsLostIsNotGuessedAt() throws IOException {
    sandbox.write("/f", "# BEGIN drover edit\nours\ntheirs\n");

    assertThat(sandbox.apply(line("block: 'new'")).getResources(0).getNextStep())
        .startsWith("mend the markers");
  }

  @Test
  void aMissingFileIsPendingInAPlanAndFailsAnApply() {
    assertThat(sandbox.plan(line("line: 'a'")).getResources(0).getResult())
        .isEqualTo(RESULT_PENDING);
    assertThat(sandbox.apply(line("line: 'a'")).getResources(0).getMessage())
        .isEqualTo("/f does not exist");
  }

  @Test
  void aChangedLineTakesThePlaceOfTheOldOne() throws IOException {
    sandbox.write("/f", "theirs\n");
    sandbox.apply(line("line: 'one'"));

    sandbox.apply(line("line: 'two'"));

    assertThat(sandbox.read("/f")).isEqualTo("theirs\ntwo\n");
  }

  @Test
  void aRemovedLineComesBackBesideItsNeighbourThoughOthersHaveMovedIt() throws IOException {
    sandbox.write("/f", "[a]\nunwanted\n[b]\n");
    sandbox.apply(line("line: 'unwanted' state: PRESENCE_ABSENT"));
    sandbox.write("/f", "[new]\nx\n[a]\n[b]\n");

    sandbox.apply();

    assertThat(sandbox.read("/f")).isEqualTo("[new]\nx\n[a]\nunwanted\n[b]\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "section: 's' option: 'a' value: '9'             | a=0,[s],a = 9,;b=1,#b=2,,[t],a=3",
        "section: 's' option: 'b' value: '2'             | a=0,[s],a=1,;b=1,b = 2,a=2,,[t],a=3",
        "section: 's' option: 'c' value: ''              | a=0,[s],a=1,;b=1,#b=2,a=2,c = ,,[t],a=3",
        "section: 'u' option: 'a' value: '9'             | a=0,[s],a=1,;b=1,#b=2,a=2,,[t],a=3,[u],a = 9",
        "option: 'a' value: '9' spaces: false            | a=9,[s],a=1,;b=1,#b=2,a=2,,[t],a=3",
        "section: 's' option: 'a' state: PRESENCE_ABSENT | a=0,[s],;b=1,#b=2,,[t],a=3",
        "section: 's' state: PRESENCE_ABSENT             | a=0,[t],a=3",
      })
  void anIniEditStaysInItsSectionAndIsUndone(String fields, String lines) throws IOException {
    String original = "a=0\n[s]\na=1\n;b=1\n#b=2\na=2\n\n[t]\na=3\n";
    sandbox.write("/f", original);

    sandbox.apply(line(fields));
    assertThat(sandbox.read("/f")).isEqualTo(lines.replace(',', '\n') + "\n");

    sandbox.apply();
    assertThat(sandbox.read("/f")).isEqualTo(original);
  }

  @Test
  void aBlockThatComesToNothingTakesItsMarkersAlong() throws IOException {
    sandbox.write("/f", "theirs\n");
    sandbox.apply(line("block: 'a'"));

    sandbox.apply(line("block: ''"));

    assertThat(sandbox.read("/f")).isEqualTo("theirs\n");
  }

  private static String randomFile(Random random) {
    String ending = random.nextInt(4) == 0 ? "\r\n" : "\n";
    List<String> lines = new ArrayList<>();
    for (int count = random.nextInt(7); count > 0; count--) {
      List<String> pool = random.nextInt(3) == 0 ? TOUCHED_LINES : FOREIGN_LINES;
      lines.add(pool.get(random.nextInt(pool.size())));
    }
    String byteOrderMark = random.nextInt(8) == 0 ? "\u00ef\u00bb\u00bf" : "";
    return byteOrderMark + String.join(ending, lines) + (random.nextInt(4) == 0 ? "" : ending);
  }

  private static List<String> foreignPart(String text) {
    return text.replace("\u00ef\u00bb\u00bf", "")
        .lines()
        .filter(line -> !line.contains("key") && !line.contains(" drover edit"))
        .toList();
  }

  private static String line(String fields) {
    return "line { name: 'edit' path: '/f' " + fields + " }";
  }
}
