package dev.drover.controller.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.common.Failure;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import dev.drover.proto.ExportFrame;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;

final class StateFuzzing {
  /** Stretching a passphrase would take most of each second. */
  private static final Sealer KEY = new Sealer(new byte[Sealer.KEY_BYTES]);

  private StateFuzzing() {}

  /** An export that reads to its end has the seed's rows: none is dropped, moved or changed. */
  @FuzzTarget(name = "export", refusals = Failure.class)
  static void export(Input input) throws IOException {
    ExportFrames.Reader frames =
        new ExportFrames.Reader(new DataInputStream(input.bytes().newInput()), salt -> KEY);
    List<String> tables = new ArrayList<>();
    for (ExportFrame frame = frames.next(); !frame.getEnd(); frame = frames.next()) {
      tables.add(frame.getRow().getTable());
    }
    assertThat(tables).containsExactly("a", "b", "c");
  }

  /** A password reaches the driver whole, and neither it nor any option is in a URL. */
  @FuzzTarget(name = "postgres-url", refusals = Failure.class)
  static void postgresUrl(Input input) {
    String password = "pw" + input.text();
    PostgresUrl made =
        PostgresUrl.parse(
            "postgresql://u:" + URLEncoder.encode(password, UTF_8).replace("+", "%20") + "@h/d");
    assertThat(made.properties()).containsEntry("password", password);
    assertThat(made).hasToString("postgresql://u@h:5432/d");

    PostgresUrl url = PostgresUrl.parse(input.text());
    assertThat(url.jdbcUrl()).doesNotContain("?", "@", "&");
    assertThat(url.properties().stringPropertyNames())
        .allMatch(name -> name.matches("user|password|ssl[a-z]+"));
  }
}
