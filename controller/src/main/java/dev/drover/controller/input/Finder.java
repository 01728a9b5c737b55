package dev.drover.controller.input;

import com.google.protobuf.ByteString;
import dev.drover.common.content.ChunkSink;
import dev.drover.controller.download.Checksum;
import dev.drover.controller.download.Downloads;
import dev.drover.controller.secret.Secrets;
import dev.drover.controller.secret.VaultFile;
import dev.drover.controller.secret.VaultPasswords;
import dev.drover.proto.InputRecord.Answer;
import dev.drover.proto.InputRecord.Question;
import dev.drover.proto.SecretSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers a question afresh, from this machine's files, vaults, secrets and downloads. */
final class Finder {
  private final @Nullable World world;
  private final VaultPasswords vault;
  private final LocalFiles files;
  private final ChunkSink spool;
  private final Function<Path, String> texts;
  private final Set<String> secretUrls = ConcurrentHashMap.newKeySet();

  /**
   * @param world null offline
   * @param texts reads the files that secrets are in, so that those reads are recorded too
   */
  Finder(
      @Nullable World world,
      VaultPasswords vault,
      LocalFiles files,
      ChunkSink spool,
      Function<Path, String> texts) {
    this.world = world;
    this.vault = vault;
    this.files = files;
    this.spool = spool;
    this.texts = texts;
  }

  void conceal(String url) {
    secretUrls.add(url);
  }

  Answer answer(Question question) {
    try {
      return findOut(question).build();
    } catch (IOException e) {
      throw LocalFiles.unreadable(question.getSubject(), e);
    }
  }

  private Answer.Builder findOut(Question question) throws IOException {
    String subject = question.getSubject();
    String checksum = question.getChecksum();
    int strip = question.getStrip();
    Answer.Builder answer = Answer.newBuilder();
    return switch (question.getKind()) {
      case KIND_HOME -> answer.addPaths(home());
      case KIND_SOURCE -> answer.setSource(LocalFiles.source(Path.of(subject)));
      case KIND_GLOB ->
          answer.addAllPaths(
              Globs.find(Path.of(subject), question.getPattern()).stream()
                  .map(Path::toString)
                  .toList());
      case KIND_FILE ->
          answer
              .setContent(files.content(verified(Path.of(subject), checksum)))
              .setVaulted(LocalFiles.isVaulted(Path.of(subject)));
      case KIND_IS_FILE ->
          Files.isRegularFile(Path.of(subject)) ? answer.addPaths(subject) : answer;
      case KIND_FOLDER -> answer.setTree(files.tree(Path.of(subject)));
      case KIND_URL ->
          answer.setContent(files.content(online().fetch(subject, nameOf(subject), checksum)));
      case KIND_LOCAL_ARCHIVE ->
          answer.setTree(
              Archive.unpack(verified(Path.of(subject), checksum), subject, strip, spool));
      case KIND_REMOTE_ARCHIVE ->
          answer.setTree(
              Archive.unpack(
                  online().fetch(subject, nameOf(subject), checksum), subject, strip, spool));
      case KIND_SECRET -> findSecret(subject, question.getSecret());
      case KIND_VAULT -> {
        ByteString plain = vault.open(subject);
        yield plain.isValidUtf8() ? answer.setSecretBytes(plain) : answer.setSource(plain);
      }
      case KIND_VAULT_KEYS -> answer.addAllKeys(vaultFile(subject).keys());
      case KIND_UNSPECIFIED, UNRECOGNIZED -> throw new IllegalArgumentException("no question");
    };
  }

  private Answer.Builder findSecret(String name, SecretSource source) {
    if (source.hasVault()) {
      Answer.Builder answer = vaultFile(source.getVault()).value(source.getKey());
      Secrets.requireText(name, answer.getSecret());
      return answer;
    }
    Secrets others = new Secrets(online().environment(), online().generatedSecrets(), texts);
    return Answer.newBuilder().setSecret(others.read(name, source));
  }

  private VaultFile vaultFile(String path) {
    return new VaultFile(Path.of(path), texts.apply(Path.of(path)), vault);
  }

  private World online() {
    return Objects.requireNonNull(world);
  }

  private Path verified(Path file, String checksum) throws IOException {
    if (checksum.isEmpty()) {
      return file;
    }
    LocalFiles.requireRegular(file);
    if (world != null) {
      world.downloads().resolve(checksum, file.toString()).verify(file);
    } else if (!Downloads.isUrl(checksum)) {
      Checksum.parse(checksum).verify(file);
    }
    return file;
  }

  private String nameOf(String url) {
    return secretUrls.contains(url) ? "a URL with a secret" : url;
  }

  private String home() {
    Map<String, String> environment = world == null ? System.getenv() : world.environment();
    return environment.getOrDefault("HOME", System.getProperty("user.home"));
  }
}
