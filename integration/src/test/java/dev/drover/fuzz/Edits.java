package dev.drover.fuzz;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads an input as changes to a message's fields. Past its end it reads zeros. */
final class Edits {
  private static final int MOST_BYTES = 96;
  private static final List<Long> NUMBERS =
      List.of(
          0L,
          1L,
          -1L,
          33L,
          129L,
          65_536L,
          (long) Integer.MAX_VALUE,
          (long) Integer.MIN_VALUE,
          Long.MAX_VALUE,
          Long.MIN_VALUE);
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "/",
          ".",
          "..",
          "/..",
          "-",
          "#",
          ":",
          "=",
          "\"",
          "'",
          "\\",
          "\n",
          "\r",
          "\0",
          "%s",
          "$1",
          "\033[2J",
          "\u202e",
          "{{ 1 // 0 }}",
          "</script>",
          "9".repeat(20),
          "a/".repeat(200));

  private final ByteBuffer bytes;

  Edits(Input input) {
    bytes =
        input
            .bytes()
            .substring(0, Math.min(MOST_BYTES, input.bytes().size()))
            .asReadOnlyByteBuffer();
  }

  boolean remain() {
    return bytes.hasRemaining();
  }

  int below(int bound) {
    return remain() ? Byte.toUnsignedInt(bytes.get()) % bound : 0;
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Mostly changes what is there, as a seed's own fields lead furthest into the product. */
  void change(Message.Builder message) {
    List<FieldDescriptor> fields =
        below(4) == 0 || message.getAllFields().isEmpty()
            ? message.getDescriptorForType().getFields()
            : List.copyOf(message.getAllFields().keySet());
    if (fields.isEmpty()) {
      return;
    }
    FieldDescriptor field = oneOf(fields);
    int how = below(16);
    if (how == 0) {
      message.clearField(field);
    } else if (!field.isRepeated()) {
      message.setField(field, changed(field, message.getField(field)));
    } else if (message.getRepeatedFieldCount(field) == 0) {
      message.addRepeatedField(field, changed(field, blank(message, field)));
    } else {
      int place = below(message.getRepeatedFieldCount(field));
      Object item = changed(field, message.getRepeatedField(field, place));
      if (how == 1) {
        message.addRepeatedField(field, item);
      } else {
        message.setRepeatedField(field, place, item);
      }
    }
  }

  private Object changed(FieldDescriptor field, Object old) {
    return switch (field.getJavaType()) {
      case INT -> Integer.valueOf(oneOf(NUMBERS).intValue());
      case LONG -> oneOf(NUMBERS);
      case FLOAT -> Float.valueOf(oneOf(NUMBERS).floatValue());
      case DOUBLE -> Double.valueOf(oneOf(NUMBERS).doubleValue());
      case BOOLEAN -> !(Boolean) old;
      case ENUM -> field.getEnumType().findValueByNumberCreatingIfUnknown(below(8));
      case STRING -> changed(ByteString.copyFromUtf8((String) old)).toStringUtf8();
      case BYTE_STRING -> changed((ByteString) old);
      case MESSAGE -> {
        Message.Builder inner = ((Message) old).toBuilder();
        change(inner);
        yield inner.build();
      }
    };
  }

  private ByteString changed(ByteString old) {
    ByteString piece =
        below(2) == 0
            ? ByteString.copyFromUtf8(oneOf(TEXTS))
            : ByteString.copyFrom(bytes, Math.min(below(12), bytes.remaining()));
    int place = below(old.size() + 1);
    return switch (below(3)) {
      case 0 -> piece;
      case 1 -> old.substring(0, place).concat(piece);
      default -> old.substring(0, place).concat(piece).concat(old.substring(place));
    };
  }

  private static Object blank(Message.Builder message, FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case MESSAGE -> message.newBuilderForField(field).build();
      case STRING -> "";
      case BYTE_STRING -> ByteString.EMPTY;
      default -> false;
    };
  }
}
