package dev.drover.controller.provider.lxd;

import com.google.common.collect.ImmutableMap;
import com.google.gson.GsonBuilder;
import dev.drover.compatibility.Frozen;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LxdRecorder {
  static final String FILE = "lxd.json";
  static final String INSTANCE = "networks: [net, lan], config: {user.note: ours}";

  @Test
  void record(@TempDir Path folder) throws IOException {
    Bench bench = new Bench(folder);
    bench.vm(INSTANCE).apply();
    FakeServer server = bench.server;

    Map<String, Object> things =
        ImmutableMap.of(
            "instances", server.instances, "networks", server.networks, "images", server.images);
    Files.writeString(
        Frozen.underWay().file(FILE),
        new GsonBuilder().setPrettyPrinting().create().toJson(things) + "\n");
  }
}
