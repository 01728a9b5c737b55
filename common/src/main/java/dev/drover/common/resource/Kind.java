package dev.drover.common.resource;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.drover.common.Failure;
import dev.drover.proto.Resource;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The kinds of resource, in the default order of a run. */
public enum Kind {
  SYSTEM("system"),
  GROUP("groups"),
  USER("users"),
  REPOSITORY("repositories"),
  PACKAGE("packages"),
  MODULE("modules"),
  SYSCTL("sysctls"),
  KERNEL_ARG("kernel_args"),
  SWAP("swap"),
  MOUNT("mounts"),
  DIRECTORY("directories"),
  FILE("files"),
  ARCHIVE("archives"),
  LINE("lines"),
  SERVICE("services"),
  COMMAND("commands"),
  CHECK("checks");

  private final String section;
  private final String singular;

  Kind(String section) {
    this.section = section;
    this.singular = name().toLowerCase(Locale.ROOT);
  }

  public static Kind of(Resource resource) {
    if (resource.getKindCase() == Resource.KindCase.KIND_NOT_SET) {
      throw new Failure("a resource is of a kind that this version lacks", "upgrade Drover");
    }
    return valueOf(resource.getKindCase().name());
  }

  static Optional<Kind> ofSingular(String singular) {
    return Arrays.stream(values()).filter(kind -> kind.singular.equals(singular)).findFirst();
  }

  /** The manifest's key for resources of this kind. */
  public String section() {
    return section;
  }

  /** The first part of an id. */
  public String singular() {
    return singular;
  }

  /** The field of {@link Resource} that holds this kind. */
  public FieldDescriptor field() {
    return Resource.getDescriptor().findFieldByName(singular);
  }

  /** The kind's own message within {@code resource}. */
  public Message body(Resource resource) {
    return (Message) resource.getField(field());
  }

  /** Whether the identity is a path on the node. */
  public boolean isPath() {
    return this == MOUNT || this == DIRECTORY || this == FILE || this == ARCHIVE;
  }
}
