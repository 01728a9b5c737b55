package dev.drover.controller.run;

import com.google.protobuf.ByteString;
import dev.drover.controller.state.State;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.Target;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * A draft between the plan and its node's turn. A plan holds one for each node of a fleet, so the
 * target is compressed.
 *
 * @param current the revision under which the node has this very target already, if it has
 */
record KeptDraft(ByteString deflatedTarget, boolean isComplete, Optional<RevisionRef> current) {
  static KeptDraft of(State state, String node, Draft draft) {
    return new KeptDraft(
        deflate(draft.target()), draft.isComplete(), Revising.current(state, node, draft.target()));
  }

  /** Whether it is another target than the node's present one. */
  boolean retargets() {
    return current.isEmpty();
  }

  /** Without its fields, which only a plan shows. */
  Draft open() throws IOException {
    try (InputStream in = new InflaterInputStream(deflatedTarget.newInput())) {
      return new Draft(Target.parseFrom(in), Map.of());
    }
  }

  private static ByteString deflate(Target target) {
    ByteString.Output deflated = ByteString.newOutput();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out = new DeflaterOutputStream(deflated, deflater)) {
      target.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
    return deflated.toByteString();
  }
}
