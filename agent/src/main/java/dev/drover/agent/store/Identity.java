package dev.drover.agent.store;

import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.common.content.Sha256;
import dev.drover.common.identity.Credentials;
import dev.drover.common.identity.JoinFiles;
import dev.drover.common.identity.Keys;
import dev.drover.common.identity.Peer;
import dev.drover.common.identity.Role;
import dev.drover.proto.JoinFile;
import dev.drover.proto.KeyAndCertificate;
import dev.drover.proto.StoredIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Who this node is. Its key is made here, and never leaves. */
public final class Identity {
  private final VersionedFile<StoredIdentity> file;
  private StoredIdentity stored;

  private Identity(VersionedFile<StoredIdentity> file, StoredIdentity stored) {
    this.file = file;
    this.stored = stored;
  }

  public static Optional<Identity> read(Path stateDirectory) throws IOException {
    VersionedFile<StoredIdentity> file = fileIn(stateDirectory);
    return file.read().map(stored -> new Identity(file, stored));
  }

  /** Starts afresh from a join file, unless it is one that this node has taken in before. */
  public static void takeIn(Path joinFile, Path stateDirectory) throws IOException {
    JoinFile join = JoinFiles.decode(Files.readAllBytes(joinFile), joinFile.toString());
    ByteString sha256 = Sha256.of(join.getJoin().getCertificate());
    VersionedFile<StoredIdentity> file = fileIn(stateDirectory);
    Optional<Identity> former = file.readIfIntact().map(stored -> new Identity(file, stored));
    List<ByteString> known = former.map(it -> it.stored.getKnownJoinsList()).orElse(List.of());
    if (known.contains(sha256)) {
      return;
    }
    // Decoded first, so that a damaged join file cannot replace an identity that works.
    Peer holder = Credentials.of(join.getJoin(), join.getAuthoritiesList()).holder();
    if (former.filter(it -> it.isOf(holder, join.getAuthoritiesList())).isEmpty()
        && Files.exists(file.path())) {
      forgetFormerNode(stateDirectory);
    }
    KeyPair keys = Keys.generate();
    file.write(
        StoredIdentity.newBuilder()
            .addAllAuthorities(join.getAuthoritiesList())
            .setJoin(join.getJoin())
            .setOwn(
                KeyAndCertificate.newBuilder()
                    .setPrivateKey(ByteString.copyFrom(keys.getPrivate().getEncoded())))
            .setPublicKey(ByteString.copyFrom(keys.getPublic().getEncoded()))
            .setPort(join.getPort())
            .addAllControllers(join.getControllersList())
            .addAllKnownJoins(known)
            .addKnownJoins(sha256));
  }

  /** The marks of the machine that this identity belongs to, as far as they are known. */
  public synchronized MachineMarks marks() {
    return new MachineMarks(stored.getDmiUuid(), stored.getInstanceId());
  }

  /** Ties this identity to a machine that is no clone, by those marks that it still lacked. */
  public synchronized void tieTo(MachineMarks machine) throws IOException {
    MachineMarks whole = marks().completedBy(machine);
    if (!whole.equals(marks())) {
      StoredIdentity.Builder tied =
          stored.toBuilder().setDmiUuid(whole.dmiUuid()).setInstanceId(whole.instanceId());
      file.write(tied);
      stored = tied.build();
    }
  }

  public synchronized boolean isEnrolled() {
    return !stored.hasJoin();
  }

  /** The node's own certificate or, until it has one, the join certificate. */
  public synchronized Credentials credentials() {
    return Credentials.of(
        isEnrolled() ? stored.getOwn() : stored.getJoin(), stored.getAuthoritiesList());
  }

  public synchronized ByteString publicKey() {
    return stored.getPublicKey();
  }

  /** The SHA-256 of each authority's certificate that this node trusts, in hexadecimal. */
  public synchronized List<String> authorityFingerprints() {
    return stored.getAuthoritiesList().stream().map(Sha256::of).map(Sha256::hex).toList();
  }

  public synchronized int port() {
    return stored.getPort();
  }

  /** The addresses that came with the join file, until a target has taken their place. */
  public synchronized List<String> controllers() {
    return stored.getControllersList();
  }

  public synchronized void forgetControllers() throws IOException {
    StoredIdentity.Builder settled = stored.toBuilder().clearControllers();
    file.write(settled);
    stored = settled.build();
  }

  /** Takes a certificate for this node's own key, and forgets the join certificate. */
  public synchronized void certify(ByteString certificate) throws IOException {
    Peer offered = Peer.of(Keys.certificate(certificate));
    String name = credentials().holder().name();
    if (offered.role() != Role.NODE
        || !offered.name().equals(name)
        || !offered.publicKey().equals(publicKey())) {
      throw new Failure(
          "the certificate offered is not for the key of " + name, "enrol the node again");
    }
    StoredIdentity.Builder certified = stored.toBuilder().clearJoin();
    certified.getOwnBuilder().setCertificate(certificate);
    try {
      file.write(certified);
    } catch (IOException e) {
      // A renewal must not shut out the operator who has come to mend the disk. The certificate
      // that is stored is for the same key, and the next agent has it renewed again.
      if (!isEnrolled()) {
        throw e;
      }
    }
    stored = certified.build();
  }

  /** A site that was started afresh has its old name, but another authority. */
  private boolean isOf(Peer node, List<ByteString> authorities) {
    return credentials().holder().name().equals(node.name())
        && !Collections.disjoint(stored.getAuthoritiesList(), authorities);
  }

  /**
   * The new node must not repair towards another's target, or hand in another's reports. The ledger
   * stays, as it is about this disk: the first apply undoes what only the former node had.
   */
  private static void forgetFormerNode(Path stateDirectory) throws IOException {
    new TargetFile(stateDirectory).delete();
    new ReportSpool(stateDirectory).clear();
    new PauseFile(stateDirectory).end();
  }

  private static VersionedFile<StoredIdentity> fileIn(Path stateDirectory) {
    return new VersionedFile<>(
        stateDirectory.resolve("identity"),
        StoredIdentity.parser(),
        1,
        "give the node a new join file: drover node join-file NODE -o FILE");
  }
}
