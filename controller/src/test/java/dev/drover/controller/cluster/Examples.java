package dev.drover.controller.cluster;

import static com.google.common.collect.MoreCollectors.onlyElement;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.drover.controller.input.Inputs;
import dev.drover.proto.Cluster;
import dev.drover.proto.Content;
import dev.drover.proto.Executed;
import dev.drover.proto.Facts;
import dev.drover.proto.KubernetesNode;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Clusters and members for tests. */
public final class Examples {
  private Examples() {}

  public static Cluster.Builder cluster() {
    return Cluster.newBuilder()
        .setVersion("v1.34.3")
        .setPodCidr("10.42.0.0/16")
        .setServiceCidr("10.43.0.0/16");
  }

  public static Member server(String name, String address) {
    return new Member(name, true, address, KubernetesNode.getDefaultInstance(), new Recorder(name));
  }

  public static Member worker(String ownSettings) {
    KubernetesNode settings = KubernetesNode.newBuilder().setConfig(struct(ownSettings)).build();
    return new Member("w1", false, "192.0.2.9", settings, new Recorder("w1"));
  }

  public static Setup setup(Cluster.Builder cluster, Member... servers) {
    return setup(cluster, List.of(servers), List.of());
  }

  public static Setup setup(Cluster.Builder cluster, List<Member> servers, List<Member> workers) {
    return new Setup(
        "main",
        cluster.build(),
        servers,
        workers,
        "servers",
        "workers",
        new Artifacts(Inputs.offline(), ""),
        new Waiting(Clock.systemUTC(), Duration.ZERO, status -> {}));
  }

  /** Reads JSON, in which quotes may be left out. */
  public static Struct struct(String json) {
    return value(JsonParser.parseString(json)).getStructValue();
  }

  private static Value value(JsonElement json) {
    Value.Builder value = Value.newBuilder();
    if (json instanceof JsonObject object) {
      Struct.Builder struct = value.getStructValueBuilder();
      object.asMap().forEach((key, each) -> struct.putFields(key, value(each)));
    } else if (json instanceof JsonArray list) {
      value
          .getListValueBuilder()
          .addAllValues(list.asList().stream().map(Examples::value).toList());
    } else if (json.getAsJsonPrimitive().isBoolean()) {
      value.setBoolValue(json.getAsBoolean());
    } else if (json.getAsJsonPrimitive().isNumber()) {
      value.setNumberValue(json.getAsDouble());
    } else {
      value.setStringValue(json.getAsString());
    }
    return value.build();
  }

  /** A node with no files but those named, on which every program succeeds. */
  public static final class Recorder implements Shell {
    public static final String TOKEN = "abcdef.0123456789secret";

    public final List<Program> programs = new ArrayList<>();
    public final List<String> paths = new ArrayList<>();
    private final String node;

    Recorder(String node) {
      this.node = node;
    }

    public static Recorder of(Member member) {
      return (Recorder) member.shell();
    }

    @Override
    public String node() {
      return node;
    }

    @Override
    public Facts facts() {
      return Facts.getDefaultInstance();
    }

    @Override
    public boolean exists(String path) {
      return paths.contains(path);
    }

    @Override
    public Executed attempt(Program program) {
      programs.add(program);
      boolean makesToken = program.toString().contains("token create");
      return Executed.newBuilder().setStdout(makesToken ? TOKEN + "\n" : "").build();
    }

    @Override
    public void put(String path, Content content, int mode) {
      paths.add(path);
    }

    @Override
    public void fetch(String path, OutputStream out) {
      throw new AssertionError("fetched " + path);
    }

    /** The input of the one program whose command line holds these words. */
    public String inputOf(String words) {
      return programs.stream()
          .filter(program -> program.toString().contains(words))
          .collect(onlyElement())
          .request()
          .getInput()
          .toStringUtf8();
    }
  }
}
