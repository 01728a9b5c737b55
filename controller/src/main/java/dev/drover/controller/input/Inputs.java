package dev.drover.controller.input;

import com.google.common.io.CharStreams;
import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.common.content.ChunkSink;
import dev.drover.common.content.ChunkSource;
import dev.drover.common.content.Contents;
import dev.drover.common.content.Sha256;
import dev.drover.controller.download.Lookup;
import dev.drover.controller.secret.Scrubber;
import dev.drover.controller.secret.Secrets;
import dev.drover.controller.secret.VaultPasswords;
import dev.drover.controller.template.Secret;
import dev.drover.controller.template.Templates;
import dev.drover.proto.Content;
import dev.drover.proto.InputRecord;
import dev.drover.proto.InputRecord.Answer;
import dev.drover.proto.InputRecord.Kind;
import dev.drover.proto.InputRecord.Question;
import dev.drover.proto.SecretSource;
import dev.drover.proto.Tree;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Every read of the outside world during a compile. Each question is answered once, from any
 * thread, and a read that cannot be done throws {@link Failure}. An empty result is one that is not
 * known offline.
 */
public final class Inputs implements ChunkSource, Closeable {
  /** The largest manifest, template or secret file. */
  static final int MAX_SOURCE_BYTES = 16 << 20;

  static final int MAX_INLINE_BYTES = 64 << 10;

  private static final ChunkSource NO_CHUNKS =
      sha256 -> {
        throw new IOException("no input holds chunk " + Sha256.hex(sha256));
      };

  private final @Nullable World world;
  private final OperatorFiles operator;
  private final Answers answers;
  private final ChunkIndex chunks;
  private final ChunkSink spool;
  private final Finder finder;
  private final Map<Path, String> texts = new ConcurrentHashMap<>();
  private final Map<Question, Secret> secrets = new ConcurrentHashMap<>();
  private final Set<String> secretValues = ConcurrentHashMap.newKeySet();

  private Inputs(
      @Nullable World world,
      OperatorFiles operator,
      VaultPasswords vault,
      InputRecord recorded,
      ChunkSource recordedChunks) {
    this.world = world;
    this.operator = operator;
    this.answers = new Answers(recorded);
    this.chunks = new ChunkIndex(recordedChunks);
    this.spool = world == null ? (sha256, bytes) -> {} : chunks.spooledIn(world.scratch());
    this.finder = new Finder(world, vault, new LocalFiles(chunks), spool, this::text);
  }

  /** Reads local files only, and writes nothing: it fetches no URL and reads no secret. */
  public static Inputs offline() {
    return offline(OperatorFiles.here());
  }

  public static Inputs offline(OperatorFiles operator) {
    return offline(operator, VaultPasswords.NONE);
  }

  /** The passwords serve {@link #vaultKeys} alone. */
  public static Inputs offline(OperatorFiles operator, VaultPasswords vault) {
    return new Inputs(null, operator, vault, Answers.emptyRecord(), NO_CHUNKS);
  }

  public static Inputs live(World world) {
    return replaying(Answers.emptyRecord(), NO_CHUNKS, world);
  }

  /** Answers as {@code recorded} did, and asks the world only what that was never asked. */
  public static Inputs replaying(InputRecord recorded, ChunkSource recordedChunks, World world) {
    return new Inputs(world, world.operator(), world.vault(), recorded, recordedChunks);
  }

  /**
   * Whether the answer is on the operator's machine. URLs and what is generated are the state's.
   */
  public static boolean isForOperator(Question question) {
    return switch (question.getKind()) {
      case KIND_SOURCE,
          KIND_GLOB,
          KIND_FILE,
          KIND_FOLDER,
          KIND_LOCAL_ARCHIVE,
          KIND_HOME,
          KIND_IS_FILE,
          KIND_VAULT,
          KIND_VAULT_KEYS ->
          true;
      case KIND_SECRET -> !question.getSecret().hasGenerate();
      case KIND_URL, KIND_REMOTE_ARCHIVE, KIND_UNSPECIFIED, UNRECOGNIZED -> false;
    };
  }

  public OperatorFiles operator() {
    return operator;
  }

  /** A path as it was written in a file in {@code directory}; it may start with {@code ~/}. */
  public Path resolve(Path directory, String written) {
    if (!written.equals("~") && !written.startsWith("~/")) {
      return absolute(absolute(directory).resolve(written));
    }
    Answer home = ask(question(Kind.KIND_HOME, "~"));
    return Path.of(home.getPaths(0), written.substring(1)).normalize();
  }

  /** Where a path leads from the folder in which the command was typed. */
  public Path absolute(Path path) {
    return operator.workingDirectory().resolve(path).normalize();
  }

  /** The bytes of a file of at most {@link #MAX_SOURCE_BYTES}. */
  public ByteString source(Path file) {
    return ask(question(Kind.KIND_SOURCE, file)).getSource();
  }

  /** A {@link #source} as text: UTF-8, or what its byte order mark says. */
  public String text(Path file) {
    return texts.computeIfAbsent(file, unused -> decode(file));
  }

  /** The files that match a pattern, sorted. A relative pattern starts at {@code directory}. */
  public List<Path> glob(Path directory, String pattern) {
    boolean fromHome = pattern.startsWith("~/");
    Path start = resolve(directory, fromHome ? "~" : ".");
    String rest = fromHome ? pattern.substring(2) : pattern;
    Answer matches = ask(question(Kind.KIND_GLOB, start).setPattern(rest));
    return matches.getPathsList().stream().map(Path::of).toList();
  }

  /** A file of any size, which must match {@code checksum} unless that is empty. */
  public Content file(Path file, String checksum) {
    return ask(question(Kind.KIND_FILE, file).setChecksum(checksum)).getContent();
  }

  public boolean isFile(Path path) {
    return ask(question(Kind.KIND_IS_FILE, path)).getPathsCount() > 0;
  }

  /** Whether a {@link #file} is an Ansible Vault. */
  public boolean isVaulted(Path file, String checksum) {
    return ask(question(Kind.KIND_FILE, file).setChecksum(checksum)).getVaulted();
  }

  /** What a vault holds, which is a secret. The operator's machine opens it. */
  public Optional<ByteString> unvault(String text) {
    return askOnline(question(Kind.KIND_VAULT, text))
        .map(this::remembered)
        .map(answer -> answer.getSecretBytes().concat(answer.getSource()));
  }

  /** The names of the variables in a vaulted file. */
  public List<String> vaultKeys(Path file) {
    return ask(question(Kind.KIND_VAULT_KEYS, file)).getKeysList();
  }

  public Tree folder(Path folder) {
    return ask(question(Kind.KIND_FOLDER, folder)).getTree();
  }

  /** Keeps a URL that was made from a secret out of progress and notices. */
  public void conceal(String url) {
    finder.conceal(url);
  }

  /** What a URL holds. With an empty {@code checksum}, the first one seen is pinned. */
  public Optional<Content> url(String url, String checksum) {
    return askOnline(question(Kind.KIND_URL, url).setChecksum(checksum)).map(Answer::getContent);
  }

  /** Reads URLs with no record and no pin, so it is not for a compile. Empty offline. */
  public Optional<Lookup> lookup() {
    return Optional.ofNullable(world).map(online -> online.downloads().lookup());
  }

  /** A local archive, without the first {@code strip} names of each path. */
  public Tree archive(Path file, String checksum, int strip) {
    return ask(question(Kind.KIND_LOCAL_ARCHIVE, file).setChecksum(checksum).setStrip(strip))
        .getTree();
  }

  /** Like {@link #archive}, for a URL as in {@link #url}. */
  public Optional<Tree> remoteArchive(String url, String checksum, int strip) {
    return askOnline(question(Kind.KIND_REMOTE_ARCHIVE, url).setChecksum(checksum).setStrip(strip))
        .map(Answer::getTree);
  }

  /** The answer to a question in the form in which it is recorded. */
  public Answer answer(Question question) {
    return answers.to(
        question,
        () -> {
          if (operator instanceof RemoteFiles remote && isForOperator(question)) {
            Answer answer = remote.answer(question);
            chunks.heldBy(remote::chunk, Contents.chunksIn(answer));
            return answer;
          }
          return finder.answer(question);
        });
  }

  /** Text that the compile made. It is not recorded, as a replay makes it again. */
  public Content generated(String text) {
    return generated(ByteString.copyFromUtf8(text));
  }

  public Content generated(ByteString bytes) {
    return bytes.size() <= MAX_INLINE_BYTES ? Contents.inline(bytes) : spooled(bytes);
  }

  /** The same content with nothing inline, for a state that has grown too large. */
  public Content chunked(Content content) {
    return content.getChunksCount() > 0 ? content : spooled(content.getInline());
  }

  /** A secret, ready for a template's scope. The paths in {@code source} are already resolved. */
  public Optional<Secret> secret(String name, SecretSource source) {
    Secrets.check(name, source);
    Question question = question(Kind.KIND_SECRET, name).setSecret(source).build();
    return Optional.ofNullable(world)
        .map(online -> secrets.computeIfAbsent(question, unused -> readSecret(question)));
  }

  /** The text of every secret that has been read, for scrubbing output. */
  public List<String> secretValues() {
    return secretValues.stream().sorted().toList();
  }

  /** Adds to {@link #secretValues} those of a state that is sent without being compiled. */
  public void addSecretValues(List<String> secrets) {
    secretValues.addAll(secrets);
  }

  /** Every question and answer so far. {@link Contents#chunksIn} names the chunks to keep too. */
  public InputRecord toRecord() {
    return answers.toRecord();
  }

  @Override
  public ByteString read(ByteString sha256) throws IOException {
    return chunks.read(sha256);
  }

  @Override
  public void close() throws IOException {
    chunks.close();
  }

  private Content spooled(ByteString bytes) {
    try {
      return Contents.chunked(bytes.newInput(), spool);
    } catch (IOException e) {
      throw new Failure("cannot keep a rendered file: " + e.getMessage(), "free some space", e);
    }
  }

  private Secret readSecret(Question question) {
    Answer answer = remembered(answer(question));
    return answer.getTyped()
        ? new Secret(Templates.typed(answer.getSecret()))
        : Secrets.forTemplates(question.getSubject(), question.getSecret(), answer.getSecret());
  }

  private Answer remembered(Answer answer) {
    secretValues.addAll(Scrubber.secretsIn(answer));
    return answer;
  }

  private String decode(Path file) {
    try (Reader reader = new UnicodeReader(source(file).newInput())) {
      return CharStreams.toString(reader);
    } catch (CharacterCodingException e) {
      throw new Failure(
          file + " is not UTF-8 text", "save it as UTF-8, or copy it unchanged with `source`", e);
    } catch (IOException e) {
      throw LocalFiles.unreadable(file, e);
    }
  }

  private Answer ask(Question.Builder question) {
    return answer(question.build());
  }

  private Optional<Answer> askOnline(Question.Builder question) {
    return world == null ? Optional.empty() : Optional.of(ask(question));
  }

  private static Question.Builder question(Kind kind, Object subject) {
    return Question.newBuilder().setKind(kind).setSubject(subject.toString());
  }
}
