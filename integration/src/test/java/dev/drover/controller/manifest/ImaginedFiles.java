package dev.drover.controller.manifest;

import com.google.protobuf.ByteString;
import dev.drover.common.content.Contents;
import dev.drover.common.file.AtomicFiles;
import dev.drover.controller.input.OperatorFiles;
import dev.drover.controller.input.RemoteFiles;
import dev.drover.proto.InputRecord.Answer;
import dev.drover.proto.InputRecord.Question;
import java.io.InputStream;
import java.nio.file.Path;

/** Answers a compile from memory, so that no path in a fuzzed manifest is looked at. */
record ImaginedFiles(Path manifest, ByteString text) implements RemoteFiles {
  private static final ByteString OTHER =
      ByteString.copyFromUtf8("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHome {{ 1 + 1 }}\n");

  @Override
  public Answer answer(Question question) {
    boolean isManifest = question.getSubject().equals(manifest.toString());
    return switch (question.getKind()) {
      case KIND_SOURCE -> Answer.newBuilder().setSource(isManifest ? text : OTHER).build();
      case KIND_FILE -> Answer.newBuilder().setContent(Contents.inline(OTHER)).build();
      case KIND_HOME, KIND_IS_FILE, KIND_GLOB ->
          Answer.newBuilder().addPaths("/site/other").build();
      default -> Answer.getDefaultInstance();
    };
  }

  @Override
  public Path workingDirectory() {
    return manifest.getParent();
  }

  @Override
  public ByteString chunk(ByteString sha256) {
    throw unasked();
  }

  @Override
  public OperatorFiles.Presence presence(Path file) {
    throw unasked();
  }

  @Override
  public InputStream open(Path file) {
    throw unasked();
  }

  @Override
  public void requireReplaceable(Path file, String header) {
    throw unasked();
  }

  @Override
  public void write(Path file, AtomicFiles.Body body) {
    throw unasked();
  }

  @Override
  public void makeParents(Path file) {
    throw unasked();
  }

  private static AssertionError unasked() {
    return new AssertionError("a compile reaches files only by its questions");
  }
}
