package dev.drover.compatibility;

import com.google.common.base.Ascii;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import dev.drover.proto.SchemaOptions;
import java.util.List;
import org.junit.platform.commons.support.ReflectionSupport;

/** All in the {@code .proto} files that stored bytes, a peer or a manifest can depend on. */
final class Schema {
  static final String FILE = "schema.txt";

  private final Listing listing = new Listing();

  private Schema() {}

  static Listing ofToday() {
    return of(
        ReflectionSupport.streamAllClassesInPackage(
                "dev.drover.proto", any -> true, name -> name.matches(".*(Proto|SchemaOptions)"))
            .map(
                holder ->
                    (FileDescriptor)
                        ReflectionSupport.invokeMethod(
                            ReflectionSupport.findMethod(holder, "getDescriptor").orElseThrow(),
                            null))
            .toList());
  }

  static Listing of(List<FileDescriptor> files) {
    Schema schema = new Schema();
    for (FileDescriptor file : files) {
      file.getMessageTypes().forEach(schema::addMessage);
      file.getEnumTypes().forEach(schema::addEnum);
      file.getServices().forEach(service -> service.getMethods().forEach(schema::addMethod));
    }
    return schema.listing;
  }

  private void addMessage(Descriptor message) {
    message.getFields().forEach(this::addField);
    message.getNestedTypes().forEach(this::addMessage);
    message.getEnumTypes().forEach(this::addEnum);
  }

  private void addField(FieldDescriptor field) {
    String type =
        switch (field.getJavaType()) {
          case MESSAGE -> field.getMessageType().getName();
          case ENUM -> field.getEnumType().getName();
          default -> Ascii.toLowerCase(field.getType().name());
        };
    String label =
        field.getRealContainingOneof() != null
            ? "in " + field.getRealContainingOneof().getName()
            : field.isRepeated() ? "repeated" : field.hasPresence() ? "optional" : "";
    listing.add("field %s = %d %s %s", field.getFullName(), field.getNumber(), type, label);
    if (field.getOptions().hasExtension(SchemaOptions.defaultText)) {
      listing.add(
          "default %s = %s",
          field.getFullName(), field.getOptions().getExtension(SchemaOptions.defaultText));
    }
  }

  private void addEnum(EnumDescriptor type) {
    type.getValues()
        .forEach(value -> listing.add("value %s = %d", value.getFullName(), value.getNumber()));
  }

  private void addMethod(MethodDescriptor method) {
    listing.add(
        "method %s takes %s%s, gives %s%s",
        method.getFullName(),
        method.isClientStreaming() ? "many " : "",
        method.getInputType().getName(),
        method.isServerStreaming() ? "many " : "",
        method.getOutputType().getName());
  }
}
