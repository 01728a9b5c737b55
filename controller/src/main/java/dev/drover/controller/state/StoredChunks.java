package dev.drover.controller.state;

import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.common.content.ChunkSource;
import dev.drover.common.content.Sha256;
import java.io.IOException;
import java.util.Collection;
import java.util.Optional;

/** The large contents of every revision, so that a rollback needs none of the original files. */
public final class StoredChunks implements ChunkSource {
  private static final String DATA = "sealed_data";

  private final Database database;
  private final SealedColumns sealed;

  StoredChunks(Database database, SealedColumns sealed) {
    this.database = database;
    this.sealed = sealed;
  }

  /** Copies in those of {@code chunks} that are not stored yet. */
  public void keep(Collection<ByteString> chunks, ChunkSource source) throws IOException {
    for (ByteString sha256 : chunks) {
      if (database.first(row -> true, "SELECT 1 FROM chunks WHERE sha256 = ?", sha256).isEmpty()) {
        database.update(
            "INSERT INTO chunks VALUES (?, ?) ON CONFLICT DO NOTHING",
            sha256,
            sealed.seal(DATA, source.read(sha256)));
      }
    }
  }

  /** Reads a chunk. A damaged one is deleted, so that the next apply copies it in again. */
  @Override
  public ByteString read(ByteString sha256) throws IOException {
    ByteString stored =
        database
            .first(
                row -> ByteString.copyFrom(row.getBytes(DATA)),
                "SELECT * FROM chunks WHERE sha256 = ?",
                sha256)
            .orElseThrow(() -> new IOException("the state has no chunk " + Sha256.hex(sha256)));
    Optional<ByteString> data = sealed.sealer().open(DATA, stored);
    if (data.isEmpty()) {
      database.update("DELETE FROM chunks WHERE sha256 = ?", sha256);
      throw new Failure(
          "a chunk of content in the state was damaged, and is now deleted",
          "apply the manifest again");
    }
    return data.get();
  }
}
