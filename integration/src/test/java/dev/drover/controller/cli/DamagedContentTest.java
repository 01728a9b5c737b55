package dev.drover.controller.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.common.content.Contents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedContentTest {
  @Test
  void aChunkInTheStateIsTakenFromItsSourceAgain(@TempDir Path directory)
      throws IOException, SQLException {
    try (TestSite site = new TestSite(directory, "n1")) {
      byte[] data = new byte[Contents.CHUNK_BYTES];
      Files.write(site.file("data"), data);
      site.declare("files: {/data: {source: data}}");
      site.apply().ok();
      site.declare("vars: {}");
      site.apply().ok();
      try (Connection state =
              DriverManager.getConnection("jdbc:sqlite:" + site.file(".drover/state.db"));
          Statement statement = state.createStatement()) {
        assertThat(statement.executeUpdate("UPDATE chunks SET sealed_data = zeroblob(99)")).isOne();
      }
      site.declare("files: {/data: {source: data}}");

      assertThat(site.apply().out()).contains("was damaged", "apply the manifest again");
      assertThat(site.node("n1").file("/data")).doesNotExist();

      site.apply().ok();
      assertThat(site.node("n1").file("/data")).hasBinaryContent(data);
    }
  }
}
