package dev.drover.controller.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.drover.agent.store.Identity;
import dev.drover.common.Failure;
import dev.drover.common.identity.Credentials;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import dev.drover.fuzz.Scratch;
import java.io.IOException;
import java.nio.file.Path;

final class CredentialFuzzing {
  private CredentialFuzzing() {}

  @FuzzTarget(name = "operator-file", refusals = Failure.class)
  static void operatorFile(Input input) throws IOException {
    try (Scratch scratch = new Scratch()) {
      Credentials read = OperatorFile.read(scratch.write("given", input.bytes()));
      Path again = scratch.write("again", ByteString.copyFrom(OperatorFile.encode(read)));

      assertThat(OperatorFile.read(again).holder()).isEqualTo(read.holder());
    }
  }

  /** What an agent takes in, it can start from. */
  @FuzzTarget(name = "join-file", refusals = Failure.class)
  static void joinFile(Input input) throws IOException {
    try (Scratch scratch = new Scratch()) {
      Identity.takeIn(scratch.write("join.pem", input.bytes()), scratch.folder());
      Identity identity = Identity.read(scratch.folder()).orElseThrow();

      assertThat(identity.isEnrolled()).isFalse();
      assertThat(identity.credentials().authorities()).isNotEmpty();
    }
  }
}
