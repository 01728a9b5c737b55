package dev.drover.controller.fleet;

import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.common.content.Sha256;
import dev.drover.common.identity.Keys;
import dev.drover.common.identity.Peer;
import dev.drover.common.identity.Role;
import dev.drover.common.session.Session;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.pki.Authority;
import dev.drover.controller.state.Install;
import dev.drover.controller.state.Installs;
import dev.drover.controller.state.NodeRecord;
import dev.drover.controller.state.NodeRecords;
import dev.drover.proto.Envelope.BodyCase;
import dev.drover.proto.Hello;
import java.util.Optional;

/** Decides whether the peer of a session is a node of this site, and trades join certificates. */
record Admission(NodeRecords nodes, Installs installs, Authority authority) {
  private static final int MAX_HELLO_BYTES = 1 << 20;

  /** Checks the peer against what is registered for its name, and waits for its hello. */
  AgentLink admit(Session session) {
    requireRegistered(session.peer(), nodes.find(session.peer().name()));
    return new AgentLink(session, helloOf(session));
  }

  static void requireRegistered(Peer peer, Optional<NodeRecord> record) {
    Optional<Failure> objection = objectionTo(peer, record);
    if (objection.isPresent()) {
      throw objection.get();
    }
  }

  /** Why the peer is not the node of this record; empty if it is. */
  static Optional<Failure> objectionTo(Peer peer, Optional<NodeRecord> record) {
    return switch (peer.role()) {
      case NODE ->
          record.flatMap(NodeRecord::publicKey).equals(Optional.of(peer.publicKey()))
              ? Optional.empty()
              : Optional.of(needsJoinFile("the key of %s has been revoked or replaced", peer));
      case JOIN ->
          record.flatMap(NodeRecord::joinSha256).equals(Optional.of(joinSha256(peer)))
              ? Optional.empty()
              : Optional.of(spent(peer));
      case CONTROLLER, OPERATOR ->
          Optional.of(
              new Failure(
                  "the certificate shown is a %s's, not a node's".formatted(peer.role().label()),
                  "check the node's address"));
    };
  }

  /**
   * Gives the node its first certificate, or a fresh one if its own is due; says whether it did.
   */
  boolean certify(AgentLink link) {
    Peer peer = link.session().peer();
    if (peer.role() == Role.JOIN) {
      ByteString key = link.hello().getPublicKey();
      ByteString certificate = authority.certify(peer.name(), Keys.publicKey(key));
      requireApproved(peer.name(), key);
      if (!nodes.trade(peer.name(), joinSha256(peer), key)) {
        throw spent(peer);
      }
      link.certify(certificate);
      return true;
    }
    nodes.retireTradedJoin(peer.name());
    boolean isDue = authority.isDueForRenewal(peer.certificate());
    if (isDue) {
      link.certify(authority.certify(peer.name(), peer.certificate().getPublicKey()));
    }
    return isDue;
  }

  /** A seed that came over plain HTTP may have been read by anyone, so one key alone is let in. */
  private void requireApproved(String node, ByteString key) {
    if (installs.ofNode(node).filter(Install::invited).isEmpty()) {
      return;
    }
    installs.nominate(node, key);
    Install install =
        installs.ofNode(node).orElseThrow(() -> new SessionLost(node + " was removed", null));
    if (!install.applicant().equals(Optional.of(key))) {
      throw new Failure(
          "a second machine asks to enrol as %s, with the key %s"
              .formatted(node, Keys.fingerprint(key)),
          "one of them has copied the seed; start over with drover node replace " + node);
    }
    if (!install.approved()) {
      throw new ApprovalOwed(install);
    }
  }

  private static Hello helloOf(Session session) {
    Hello hello = session.expect(BodyCase.HELLO, Replies.ANSWER).getHello();
    String node = session.peer().name();
    if (hello.getSerializedSize() > MAX_HELLO_BYTES) {
      throw new Failure("the facts of " + node + " are over 1 MiB", "look into that machine");
    }
    if (hello.getProtocol() > Session.PROTOCOL) {
      throw new Failure(
          "the agent of %s, %s, is too new for this controller"
              .formatted(node, hello.getAgentVersion()),
          "upgrade Drover here");
    }
    return hello;
  }

  private static ByteString joinSha256(Peer peer) {
    return Sha256.of(Keys.der(peer.certificate()));
  }

  private static Failure spent(Peer peer) {
    return needsJoinFile("the join certificate of %s is spent, replaced or revoked", peer);
  }

  private static Failure needsJoinFile(String problem, Peer peer) {
    return new Failure(
        problem.formatted(peer.name()),
        "to let it in, give it a new join file: drover node join-file %s -o FILE"
            .formatted(peer.name()));
  }
}
