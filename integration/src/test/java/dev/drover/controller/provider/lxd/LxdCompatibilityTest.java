package dev.drover.controller.provider.lxd;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.drover.compatibility.Frozen;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LxdCompatibilityTest {
  @ParameterizedTest
  @MethodSource(Frozen.ALL)
  void whatWasMarkedNeedsNoChangeAndIsUndoneAndDestroyed(Frozen frozen, @TempDir Path folder)
      throws IOException {
    Bench bench = new Bench(folder);
    FakeServer server = bench.server;
    JsonObject things = FakeServer.object(Files.readString(frozen.file(LxdRecorder.FILE)));
    Map.of("instances", server.instances, "networks", server.networks, "images", server.images)
        .forEach(
            (kind, held) ->
                things
                    .getAsJsonObject(kind)
                    .asMap()
                    .forEach((name, thing) -> held.put(name, thing.getAsJsonObject())));

    assertThat(bench.vm(LxdRecorder.INSTANCE).changes()).isEmpty();
    assertThat(bench.n1().own().options()).containsKey("user.note");

    bench.vm("networks: [net, lan]").apply();
    assertThat(bench.n1().own().options()).doesNotContainKey("user.note");

    bench.apply(bench.planDestroy());
    assertThat(server.instances).isEmpty();
    assertThat(server.networks).containsOnlyKeys("eno1", "lxdbr0");
  }
}
