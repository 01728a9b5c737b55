package dev.drover.controller.state;

import com.google.protobuf.ByteString;
import dev.drover.proto.Hello;
import dev.drover.proto.RevisionRef;

/**
 * Says which target a node has, or should have. A revision alone does not: an apply that goes in
 * rounds gives a node several states under one.
 */
public record Stamp(RevisionRef revision, ByteString stateSha256) {
  /** What the node held when it said hello. */
  public static Stamp of(Hello hello) {
    return new Stamp(hello.getRevision(), hello.getStateSha256());
  }
}
