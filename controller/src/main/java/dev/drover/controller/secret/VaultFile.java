package dev.drover.controller.secret;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.drover.common.Failure;
import dev.drover.controller.template.None;
import dev.drover.controller.template.Scalar;
import dev.drover.controller.template.YamlNodes;
import dev.drover.proto.InputRecord.Answer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * A file that is a vault, or a YAML file with {@code !vault} values. Its failures name a line, and
 * quote nothing that was encrypted.
 */
public final class VaultFile {
  private static final String TAG = "!vault";

  private final Path file;
  private final String text;
  private final VaultPasswords passwords;

  public VaultFile(Path file, String text, VaultPasswords passwords) {
    this.file = file;
    this.text = text;
    this.passwords = passwords;
  }

  /** The names of its variables. */
  public Set<String> keys() {
    return entriesOf(document()).keySet();
  }

  /** The value at a key, or at a path with dots; with an empty key, all of the file. */
  public Answer.Builder value(String key) {
    Answer.Builder answer = Answer.newBuilder();
    if (key.isEmpty()) {
      return answer.setSecret(Secrets.withoutLoneLineEnding(whole()));
    }
    Node node = find(document(), key).orElseThrow(() -> noSuchKey(key));
    if (node instanceof ScalarNode scalar) {
      return answer.setSecret(textOf(scalar)).setTyped(typed(scalar) instanceof Scalar);
    }
    return answer.setSecret(toJson(node, answer::addSecretsWithin).toString()).setTyped(true);
  }

  private String whole() {
    if (!Vault.isVaulted(text)) {
      throw new Failure(
          file + " is not a vault", "name one of its values with `key`, or read it with `file`");
    }
    return open(text, 1);
  }

  private MappingNode document() {
    String yaml = Vault.isVaulted(text) ? whole() : text;
    try {
      List<Node> documents = YamlNodes.read(yaml);
      if (documents.size() == 1 && documents.get(0) instanceof MappingNode map) {
        return map;
      }
    } catch (YamlNodes.HoldsItself e) {
      throw new Failure(
          place(e.getProblemMark().getLine() + 1) + "this value holds itself", "remove its alias");
    } catch (YAMLException e) {
      // The parser's own words quote the text.
      int line = e instanceof MarkedYAMLException marked ? marked.getProblemMark().getLine() : 0;
      throw new Failure(place(line + 1) + "this is not valid YAML", "mend it there");
    }
    throw new Failure(place(1) + "this is not a map of variables", "write `NAME: VALUE` in it");
  }

  private static Optional<Node> find(Node node, String path) {
    Map<String, Node> entries = node instanceof MappingNode map ? entriesOf(map) : Map.of();
    int dot = path.indexOf('.');
    return dot < 0 || entries.containsKey(path)
        ? Optional.ofNullable(entries.get(path))
        : Optional.ofNullable(entries.get(path.substring(0, dot)))
            .flatMap(inner -> find(inner, path.substring(dot + 1)));
  }

  private static Map<String, Node> entriesOf(MappingNode map) {
    Map<String, Node> entries = new LinkedHashMap<>();
    for (NodeTuple entry : map.getValue()) {
      if (entry.getKeyNode() instanceof ScalarNode key) {
        entries.put(key.getValue(), entry.getValueNode());
      }
    }
    return entries;
  }

  private JsonElement toJson(Node node, Consumer<String> texts) {
    if (node instanceof MappingNode map) {
      JsonObject object = new JsonObject();
      entriesOf(map).forEach((key, value) -> object.add(key, toJson(value, texts)));
      return object;
    }
    if (node instanceof SequenceNode list) {
      JsonArray array = new JsonArray();
      list.getValue().forEach(item -> array.add(toJson(item, texts)));
      return array;
    }
    ScalarNode scalar = (ScalarNode) node;
    Object value = typed(scalar);
    texts.accept(textOf(scalar));
    if (value instanceof Scalar written && written.value() instanceof Boolean truth) {
      return new JsonPrimitive(truth);
    }
    // A number that would lose its spelling, such as a PIN with a leading zero, stays text.
    if (value instanceof Scalar written && written.value().toString().equals(written.text())) {
      return new JsonPrimitive((Number) written.value());
    }
    return value == None.NONE ? JsonNull.INSTANCE : new JsonPrimitive(value.toString());
  }

  private Object typed(ScalarNode scalar) {
    return scalar.isPlain() && !scalar.getTag().getValue().startsWith("!")
        ? Scalar.ofPlain(scalar.getValue())
        : textOf(scalar);
  }

  private String textOf(ScalarNode scalar) {
    return scalar.getTag().getValue().equals(TAG)
        ? open(scalar.getValue(), lineOf(scalar))
        : scalar.getValue();
  }

  private String open(String vault, int line) {
    try {
      return Secrets.textOf(passwords.open(vault));
    } catch (Failure failure) {
      throw new Failure(place(line) + failure.problem(), failure.nextStep(), failure);
    }
  }

  private Failure noSuchKey(String key) {
    return new Failure(file + " has no `" + key + "`", "check the secret's `key`");
  }

  private String place(int line) {
    return file + ":" + line + ": ";
  }

  private static int lineOf(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
