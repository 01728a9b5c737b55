package dev.drover.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.drover.proto.SessionProto;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SchemaCompatibilityTest {
  private static final FileDescriptor SESSION = SessionProto.getDescriptor();

  @ParameterizedTest
  @MethodSource(Frozen.ALL)
  void everyFieldValueAndMethodIsAsItWas(Frozen frozen) throws IOException {
    frozen.assertKept(Schema.FILE, Schema.ofToday());
  }

  @Test
  void onlyAnAdditionPasses() throws DescriptorValidationException {
    int chunk = SESSION.findMessageTypeByName("Chunk").getIndex();
    FieldDescriptorProto data = SESSION.getMessageTypes().get(chunk).getFields().get(0).toProto();

    assertThat(
            passes(
                file ->
                    file.getMessageTypeBuilder(chunk)
                        .addField(
                            data.toBuilder().setName("more").setJsonName("more").setNumber(99))))
        .isTrue();
    assertThat(passes(file -> file.getMessageTypeBuilder(chunk).removeField(0))).isFalse();
    assertThat(passes(file -> file.getMessageTypeBuilder(chunk).getFieldBuilder(0).setNumber(99)))
        .isFalse();
    assertThat(
            passes(
                file ->
                    file.getMessageTypeBuilder(chunk)
                        .getFieldBuilder(0)
                        .setType(FieldDescriptorProto.Type.TYPE_STRING)))
        .isFalse();
    assertThat(passes(file -> file.getServiceBuilder(0).removeMethod(0))).isFalse();
  }

  private static boolean passes(Consumer<FileDescriptorProto.Builder> edit)
      throws DescriptorValidationException {
    FileDescriptorProto.Builder file = SESSION.toProto().toBuilder();
    edit.accept(file);
    FileDescriptor edited =
        FileDescriptor.buildFrom(
            file.build(), SESSION.getDependencies().toArray(FileDescriptor[]::new));
    return Schema.of(List.of(edited)).lines().containsAll(Schema.of(List.of(SESSION)).lines());
  }
}
