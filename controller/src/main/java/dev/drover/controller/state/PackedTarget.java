package dev.drover.controller.state;

import com.google.protobuf.ByteString;
import dev.drover.common.session.States;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.Target;

/** A target as a plan and the state keep it: small, and fit to be compared without opening it. */
public record PackedTarget(Deflated target, ByteString stateSha256) {
  public static PackedTarget of(Target target) {
    return new PackedTarget(Deflated.of(target), States.sha256(target.getState()));
  }

  public Target open() {
    return target.inflate(Target.parser());
  }

  public Stamp under(RevisionRef revision) {
    return new Stamp(revision, stateSha256);
  }
}
