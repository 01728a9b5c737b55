package dev.drover.simulator;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.drover.common.resource.ResourceId;
import dev.drover.proto.Cause;
import dev.drover.proto.Facts;
import dev.drover.proto.Mode;
import dev.drover.proto.NodeState;
import dev.drover.proto.Report;
import dev.drover.proto.Resource;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * A machine that is no more than the state last applied to it. It matches the first state that it
 * is shown, and never drifts. Of a resource that differs, it tells only a file's text.
 */
final class SimulatedMachine {
  private ByteString state = ByteString.EMPTY;

  /** As many facts as a small VM has. */
  static Facts factsOf(String name) {
    return Facts.newBuilder()
        .setHostname(name)
        .setFqdn(name + ".example.org")
        .setMachineId(UUID.randomUUID().toString().replace("-", ""))
        .setArch("x86_64")
        .setKernel("6.1.0-37-cloud-amd64")
        .setCpus(2)
        .setCores(2)
        .setSockets(1)
        .setMemory(2L << 30)
        .setVirtualization("kvm")
        .setOs(
            Facts.Os.newBuilder()
                .setId("debian")
                .setFamily("debian")
                .setVersion("12")
                .setRelease("12.11")
                .setCodename("bookworm")
                .setDescription("Debian GNU/Linux 12 (bookworm)"))
        .putInterfaces(
            "eth0",
            Facts.Interface.newBuilder()
                .setMac("52:54:00:00:00:01")
                .setMtu(1500)
                .addIpv4("192.0.2.2")
                .addIpv4Prefixes(24)
                .addIpv6("2001:db8::2")
                .addIpv6Prefixes(64)
                .build())
        .setDefaultIpv4(
            Facts.Route.newBuilder()
                .setInterface("eth0")
                .setAddress("192.0.2.2")
                .setGateway("192.0.2.1"))
        .putDisks("vda", Facts.Disk.newBuilder().setSize(10L << 30).build())
        .build();
  }

  /** Plans or applies a serialised state, and gives a line for each of its resources. */
  Report.Builder run(ByteString wanted, Mode mode) {
    NodeState next = parse(wanted);
    NodeState present = state.isEmpty() || state.equals(wanted) ? next : parse(state);
    Map<ResourceId, Resource> actual = new HashMap<>();
    present.getResourcesList().forEach(resource -> actual.put(ResourceId.of(resource), resource));
    Report.Builder report = Report.newBuilder().setMode(mode);
    next.getResourcesList().forEach(resource -> report.addResources(line(resource, actual, mode)));
    if (mode == Mode.MODE_APPLY) {
      state = wanted;
    }
    return report;
  }

  boolean hasFile(String path, String text) {
    return parse(state).getResourcesList().stream()
        .anyMatch(each -> each.getFile().getName().equals(path) && textOf(each).equals(text));
  }

  private static ResourceReport.Builder line(
      Resource wanted, Map<ResourceId, Resource> actual, Mode mode) {
    ResourceId id = ResourceId.of(wanted);
    ResourceReport.Builder line = ResourceReport.newBuilder().setId(id.toString());
    Resource found = actual.getOrDefault(id, Resource.getDefaultInstance());
    if (found.equals(wanted)) {
      return line.setResult(Result.RESULT_UNCHANGED);
    }
    if (found.hasFile()) {
      line.putBefore("content", textOf(found));
    }
    if (wanted.hasFile()) {
      line.putAfter("content", textOf(wanted));
    }
    return line.setCause(Cause.CAUSE_MANIFEST)
        .setResult(mode == Mode.MODE_APPLY ? Result.RESULT_CHANGED : Result.RESULT_PENDING);
  }

  private static String textOf(Resource file) {
    return file.getFile().getData().getInline().toStringUtf8();
  }

  private static NodeState parse(ByteString state) {
    try {
      return NodeState.parseFrom(state);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("the controller sent a damaged state", e);
    }
  }
}
