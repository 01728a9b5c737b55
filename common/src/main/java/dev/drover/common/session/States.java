package dev.drover.common.session;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import dev.drover.common.Failure;
import dev.drover.common.Version;
import dev.drover.common.content.Sha256;
import dev.drover.proto.NodeState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** A node's state as the bytes that are sent and hashed. */
public final class States {
  private States() {}

  /** The same state always gives the same bytes. */
  public static ByteString encode(NodeState state) {
    byte[] bytes = new byte[state.getSerializedSize()];
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    out.useDeterministicSerialization();
    try {
      state.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return UnsafeByteOperations.unsafeWrap(bytes);
  }

  /** The hash that a node gives when it holds this state. */
  public static ByteString sha256(NodeState state) {
    return Sha256.of(encode(state));
  }

  /** Refuses a state whole if any of it is unknown here: half of a state is not what was meant. */
  public static NodeState decode(ByteString bytes) throws InvalidProtocolBufferException {
    NodeState state = NodeState.parseFrom(bytes);
    requireKnown(state);
    return state;
  }

  private static void requireKnown(Object value) {
    if (value instanceof Message message) {
      if (message.getUnknownFields().getSerializedSize() > 0) {
        throw unknown("a field of " + message.getDescriptorForType().getName());
      }
      message.getAllFields().values().forEach(States::requireKnown);
    } else if (value instanceof List<?> list) {
      list.forEach(States::requireKnown);
    } else if (value instanceof EnumValueDescriptor choice
        && choice.getType().findValueByNumber(choice.getNumber()) == null) {
      throw unknown("a value of " + choice.getType().getName());
    }
  }

  private static Failure unknown(String what) {
    return new Failure(
        "the state has %s that agent %s does not know".formatted(what, Version.current()),
        "install this controller's agent on the node");
  }
}
