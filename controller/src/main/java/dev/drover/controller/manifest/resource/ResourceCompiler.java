package dev.drover.controller.manifest.resource;

import com.google.common.collect.Lists;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.drover.common.Failure;
import dev.drover.common.resource.Kind;
import dev.drover.common.resource.ResourceId;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.layer.Layers;
import dev.drover.controller.manifest.layer.Merger;
import dev.drover.controller.manifest.layer.Part;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.controller.manifest.resource.Census.Found;
import dev.drover.controller.manifest.schema.Decoder;
import dev.drover.controller.manifest.schema.Shape;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Mapping.Entry;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.proto.Node;
import dev.drover.proto.Presence;
import dev.drover.proto.Resource;
import dev.drover.proto.ResourceControls;
import dev.drover.proto.ServiceResource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Merges, renders, decodes and checks the resources of one node, one at a time. */
final class ResourceCompiler {
  private static final Set<String> ALWAYS_SHOWN =
      Set.of("after", "before", "tags", "restart_on", "reload_on", "on_change");

  private final Layers layers;
  private final Node machine;
  private final References references;
  private final Payloads payloads;
  private final Inputs inputs;
  private final Problems problems;
  private final Decoder decoder;
  private final Map<String, Text> templates = new HashMap<>();

  ResourceCompiler(
      Layers layers,
      Node machine,
      References references,
      Payloads payloads,
      Inputs inputs,
      Problems problems) {
    this.layers = layers;
    this.machine = machine;
    this.references = references;
    this.payloads = payloads;
    this.inputs = inputs;
    this.problems = problems;
    this.decoder = Decoder.ofWhole(inputs, problems);
  }

  CompiledResource compile(Found found) {
    int reports = problems.reports();
    Kind kind = found.id().kind();
    List<Part> parts = partsOf(found);
    Merger.Arbiter arbiter =
        found.certain() ? Merger.agreement(found.id(), inputs, problems) : Merger.Arbiter.LAST;
    Value merged = new Merger(layers, arbiter).message(Shape.of(kind), parts);
    Mapping fields = references.resolve(named(found, merged), found.certain());
    boolean complete = merged instanceof Mapping && (found.certain() || parts.size() == 1);
    Resource.Builder resource = decode(kind, fields, complete);
    hideSecrets(kind, resource, fields);
    boolean known = complete && fields.isKnown() && problems.reports() == reports;
    if (known) {
      ResourceChecks.check(resource, fields, machine, found.certain() ? problems : new Problems());
      known = fillPayload(resource, fields, parts);
    }
    if (!known || !found.certain()) {
      keepOnlyIdentity(resource, found.id());
    }
    return new CompiledResource(found.id(), resource.build(), fields, parts, found.certain());
  }

  /** What a condition that is not known yet guards may well be undefined, and is no mistake. */
  private static List<Part> partsOf(Found found) {
    List<Part> parts = new ArrayList<>();
    for (Candidate candidate : found.candidates()) {
      Part part = candidate.fields();
      parts.add(
          found.certain() ? part : new Part(part.value(), part.layer(), part.renderer().quiet()));
    }
    return parts;
  }

  private static Mapping named(Found found, Value merged) {
    Position position = found.candidates().get(0).name().position();
    List<Entry> entries = new ArrayList<>();
    if (found.id().kind() != Kind.SYSTEM) {
      Text name =
          new Text(found.id().identity(), Text.Style.QUOTED, Text.Nature.COMPUTED, position);
      entries.add(new Entry(Text.literal("name", position), name));
    }
    if (merged instanceof Mapping fields) {
      fields.entries().stream().filter(entry -> !entry.name().equals("name")).forEach(entries::add);
    }
    return new Mapping(entries, position);
  }

  private Resource.Builder decode(Kind kind, Mapping fields, boolean complete) {
    Resource.Builder resource = Resource.newBuilder();
    FieldDescriptor field = kind.field();
    Message.Builder body = resource.newBuilderForField(field);
    ResourceControls.Builder controls = ResourceControls.newBuilder();
    (complete ? decoder : Decoder.ofPart(inputs, problems))
        .decode(Shape.of(kind), fields, body, controls);
    resource.setField(field, body.build());
    return resource
        .addAllAfter(controls.getAfterList())
        .addAllBefore(controls.getBeforeList())
        .addAllTags(controls.getTagsList());
  }

  private void hideSecrets(Kind kind, Resource.Builder resource, Mapping fields) {
    for (Entry entry : fields.entries()) {
      if (!entry.value().isSecret() && !entry.name().equals("password_hash")) {
        continue;
      }
      if (argumentsOf(kind).contains(entry.name())) {
        problems.add(
            entry.value().position(),
            "this puts a secret among a process's arguments, which every user of the node can read",
            "pass it through a command's `env`, or write it to a file");
      } else if (ALWAYS_SHOWN.contains(entry.name())) {
        problems.add(
            entry.value().position(),
            "`" + entry.name() + "` cannot hold a secret",
            "write it out");
      }
      hide(resource, entry.name());
    }
  }

  /** The text that the agent hands to programs. Everyone on a node can read their arguments. */
  private static Set<String> argumentsOf(Kind kind) {
    return switch (kind) {
      case SYSTEM -> Set.of("hostname", "locale");
      case USER -> Set.of("groups", "home", "shell");
      case PACKAGE -> Set.of("version", "options");
      case MOUNT -> Set.of("source", "type", "options");
      case FILE, LINE -> Set.of("validate");
      case COMMAND -> Set.of("run", "unless", "args", "creates", "user");
      case CHECK -> Set.of("run", "path");
      case GROUP, REPOSITORY, MODULE, SYSCTL, KERNEL_ARG, SWAP, DIRECTORY, ARCHIVE, SERVICE ->
          Set.of();
    };
  }

  /** What a hidden field compiles to is hidden too. */
  private static void hide(Resource.Builder resource, String field) {
    resource.addHidden(field);
    switch (field) {
      case "content", "template" -> resource.addHidden("data");
      case "key" -> resource.addHidden("key_data");
      default -> {}
    }
  }

  private boolean fillPayload(Resource.Builder resource, Mapping fields, List<Part> parts) {
    try {
      Value rendered = renderTemplate(resource, fields, parts);
      if (rendered.isSecret()) {
        hide(resource, "template");
        resource.addHidden("content");
      }
      return rendered instanceof Text text && payloads.fill(resource, text.text());
    } catch (Failure failure) {
      Value origin =
          Stream.of("source", "template", "script", "key", "url")
              .flatMap(name -> fields.get(name).stream())
              .findFirst()
              .orElse(fields);
      if (origin.isSecret() || fields.get("checksum").filter(Value::isSecret).isPresent()) {
        problems.add(
            origin.position(),
            "this file or URL cannot be read, and the cause would show a secret",
            "check its name, the secret and the checksum");
      } else {
        problems.add(origin.position(), failure);
      }
      return false;
    }
  }

  private Value renderTemplate(Resource.Builder resource, Mapping fields, List<Part> parts) {
    String path = resource.getFile().getTemplate() + resource.getService().getTemplate();
    boolean absent =
        resource.getFile().getState() == Presence.PRESENCE_ABSENT
            || resource.getService().getState() == ServiceResource.State.STATE_ABSENT;
    if (path.isEmpty() || absent) {
      return Text.literal("", fields.position());
    }
    Part declarer =
        Lists.reverse(parts).stream()
            .filter(part -> part.value() instanceof Mapping own && own.has("template"))
            .findFirst()
            .orElse(parts.get(0));
    Text template =
        templates.computeIfAbsent(
            path,
            unused -> {
              Path file = Path.of(path);
              return Text.ofTemplateFile(
                  fields.positionOf("template").nameOf(file, inputs), inputs.text(file));
            });
    if (!fields.get("template").orElseThrow().isSecret()) {
      return declarer.renderer().text(template);
    }
    Problems naming = new Problems();
    Value rendered = declarer.renderer().reportingTo(naming).text(template);
    if (!naming.list().isEmpty()) {
      problems.add(
          fields.positionOf("template"),
          "this template fails, and its name holds a secret",
          "write its name out to see why");
    }
    return rendered;
  }

  private static void keepOnlyIdentity(Resource.Builder resource, ResourceId id) {
    FieldDescriptor field = id.kind().field();
    Message.Builder body = resource.newBuilderForField(field);
    if (id.kind() != Kind.SYSTEM) {
      body.setField(field.getMessageType().findFieldByName("name"), id.identity());
    }
    resource.setField(field, body.build()).clearHidden().setUnknown(true);
  }
}
