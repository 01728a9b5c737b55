package dev.drover.controller.manifest.resource;

import com.google.common.base.CharMatcher;
import dev.drover.common.resource.NodePaths;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.spelling.Suggestions;
import dev.drover.proto.CheckResource;
import dev.drover.proto.CommandResource;
import dev.drover.proto.FileResource;
import dev.drover.proto.KernelArgResource;
import dev.drover.proto.LineResource;
import dev.drover.proto.ModuleResource;
import dev.drover.proto.MountResource;
import dev.drover.proto.Node;
import dev.drover.proto.PackageResource;
import dev.drover.proto.Presence;
import dev.drover.proto.RepositoryResource;
import dev.drover.proto.Resource;
import dev.drover.proto.ServiceResource;
import dev.drover.proto.SwapResource;
import dev.drover.proto.SysctlResource;
import dev.drover.proto.UserResource;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules of each kind that no single field's format can state. */
final class ResourceChecks {
  private static final String DATA_DISK = "disk:";
  private static final Pattern SYSCTL = Pattern.compile("[\\w@:+-]++(?:[./][\\w@:+-]++)++");
  private static final Pattern UNIT = Pattern.compile("[\\w:.\\\\@-]{1,255}");
  private static final Pattern KERNEL_ARGUMENT =
      Pattern.compile("\\w[\\w.-]*+(?:=[\\w.,:/=@%!+-]*+)?");
  private static final Pattern PACKAGE = Pattern.compile("\\w[\\w.+-]*(:[a-z0-9]+)?(?<!-)");
  private static final Pattern OPTION = Pattern.compile("--?\\w.*");
  private static final Pattern INI_OPTION = Pattern.compile("[^#;\\[\\s].*(?<!\\s)");
  private static final Pattern PARAMETER = Pattern.compile("\\w[\\w.-]*");
  private static final Pattern PASSWORD = Pattern.compile("(?i)(^|,)(pass|password\\d?|secret)=");
  private static final Pattern WITH_LOGIN = Pattern.compile("://[^/]*@");
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w*");
  private static final Pattern ENDPOINT = Pattern.compile("(?:.+:)?(\\d{1,5})");

  private final Mapping fields;
  private final Problems problems;

  private ResourceChecks(Mapping fields, Problems problems) {
    this.fields = fields;
    this.problems = problems;
  }

  /** Checks a resource that decoded without a problem, and is known in full. */
  static void check(Resource.Builder resource, Mapping fields, Node machine, Problems problems) {
    ResourceChecks checks = new ResourceChecks(fields, problems);
    switch (resource.getKindCase()) {
      case USER -> checks.user(resource.getUser());
      case REPOSITORY -> checks.repository(resource.getRepository());
      case PACKAGE -> checks.softwarePackage(resource.getPackage());
      case MODULE -> checks.module(resource.getModule());
      case SYSCTL -> checks.sysctl(resource.getSysctl());
      case KERNEL_ARG -> checks.kernelArgument(resource.getKernelArg());
      case SWAP -> checks.swap(resource.getSwap(), machine);
      case MOUNT -> checks.mount(resource.getMount(), machine);
      case FILE -> checks.file(resource.getFile());
      case LINE -> checks.line(resource.getLine());
      case SERVICE -> checks.service(resource.getService());
      case COMMAND -> checks.command(resource.getCommand());
      case CHECK -> checks.condition(resource.getCheck());
      default -> {}
    }
  }

  private void user(UserResource user) {
    require(
        !user.getSshKeysExclusive()
            || user.getSshKeysCount() > 0
            || user.getState() == Presence.PRESENCE_ABSENT,
        "ssh_keys_exclusive",
        "with no `ssh_keys`, this would remove every key and lock the user out",
        "list the keys to keep");
    noColon("password_hash", user.getPasswordHash());
    noColon("shell", user.getShell());
    noColon("home", user.getHome());
  }

  private void noColon(String field, String value) {
    require(!value.contains(":"), field, "the account files cannot hold a `:`", "remove it");
  }

  private void repository(RepositoryResource repository) {
    require(
        !(fields.get("url").orElse(null) instanceof Text url && url.isSecret())
            || WITH_LOGIN.matcher(repository.getUrl()).find(),
        "url",
        "package managers show a repository's host and path to every user, so no secret can go there",
        "give it as the URL's login: https://USER:SECRET@HOST/PATH");
  }

  private void softwarePackage(PackageResource resource) {
    require(
        PACKAGE.matcher(resource.getName()).matches(),
        "name",
        "this is not the name of a package",
        "give a version under `version`");
    require(
        resource.getOptionsList().stream().allMatch(OPTION.asMatchPredicate()),
        "options",
        "one of these is not an option",
        "write each like `--name` or `--name=value`");
  }

  private void module(ModuleResource module) {
    module
        .getParamsMap()
        .forEach(
            (name, value) ->
                require(
                    PARAMETER.matcher(name).matches()
                        && CharMatcher.anyOf("\"\\\n").matchesNoneOf(value),
                    "params",
                    "a parameter cannot be written to modprobe.d",
                    "give each a plain name, and a value with no line break, `\"` or `\\`"));
  }

  private void sysctl(SysctlResource sysctl) {
    require(
        SYSCTL.matcher(sysctl.getName()).matches(),
        "name",
        "this is not the key of a sysctl",
        "write it like `net.ipv4.ip_forward`");
  }

  private void kernelArgument(KernelArgResource argument) {
    require(
        KERNEL_ARGUMENT.matcher(argument.getName()).matches(),
        "name",
        "this is not one kernel argument",
        "write `name` or `name=value`, with only letters, digits and _.,:/=@%!+-");
  }

  private void swap(SwapResource swap, Node machine) {
    String name = swap.getName();
    require(
        name.equals("off")
            || name.startsWith(DATA_DISK)
            || (name.startsWith("/") && !NodePaths.names(name).contains("..")),
        "name",
        "swap is `off`, an absolute path or `disk:NAME`",
        "write `swap: off`, or `swap: {/swapfile: {size: 2GiB}}`");
    require(!name.equals("off") || !swap.hasSize(), "size", "`off` has no size", "name a path");
    require(
        !isDisk(name) || !swap.hasSize(),
        "size",
        "a swap device is used whole",
        "leave out `size`");
    if (swap.getState() != Presence.PRESENCE_ABSENT) {
      dataDisk("name", name, machine);
    }
  }

  private void mount(MountResource mount, Node machine) {
    String source = mount.getSource();
    require(
        mount.hasSource()
            || mount.hasType()
            || mount.getOptionsCount() > 0
            || mount.hasPropagation()
            || mount.getState() == Presence.PRESENCE_ABSENT,
        "name",
        "`source` is missing",
        "name the device or the share to mount");
    require(
        !mount.hasSource()
            || !(source.isBlank() || source.startsWith("-") || source.startsWith("#")),
        "source",
        "a source cannot be empty, or start with `-` or `#`",
        "name a device or a share");
    require(
        mount.getFormat() != MountResource.Formatting.FORMATTING_IF_BLANK || isDisk(source),
        "format",
        "formatting needs a `source` that a blank disk answers to",
        "name it as `disk:NAME`, or by a path under /dev");
    require(!mount.getType().equals("swap"), "type", "swap is not mounted", "list it under `swap`");
    require(
        mount.getOptionsList().stream().noneMatch(PASSWORD.asPredicate()),
        "options",
        "every user could read a password among the options, in fstab",
        "put it in a file of mode 600, and name that with `credentials=` or `secretfile=`");
    if (mount.getState() != Presence.PRESENCE_ABSENT) {
      dataDisk("source", source, machine);
    }
  }

  private static boolean isDisk(String source) {
    return source.startsWith(DATA_DISK) || source.startsWith("/dev/");
  }

  private void dataDisk(String field, String source, Node machine) {
    Set<String> disks = machine.getVm().getDataDisksMap().keySet();
    if (source.startsWith(DATA_DISK)
        && machine.hasVm()
        && !disks.contains(source.substring(DATA_DISK.length()))) {
      Value written = fields.get(field).orElseThrow();
      List<String> valid = disks.stream().map(disk -> DATA_DISK + disk).toList();
      problems.add(
          written.position(),
          written.describe() + " is not one of the VM's `data_disks`",
          Suggestions.remedy(source, valid, "declare it there"));
    }
  }

  private void file(FileResource file) {
    require(
        !file.hasChecksum() || file.hasUrl() || file.hasSource(),
        "checksum",
        "`checksum` goes with `url` or `source`",
        "remove it");
    require(
        !file.getName().endsWith("/"), "name", "a file's path cannot end in `/`", "add its name");
    require(
        !file.hasLink() || !file.getLink().isEmpty(), "link", "`link` is empty", "name a target");
    require(
        !file.hasOverwrite()
            || Stream.of("content", "source", "template", "url").anyMatch(fields::has),
        "overwrite",
        "`overwrite` goes with a content",
        "remove it");
    validator(file.hasValidate(), file.getValidate());
  }

  private void line(LineResource line) {
    require(
        !line.hasReplace() || line.hasMatch(),
        "replace",
        "`replace` needs `match`",
        "add the regular expression to replace");
    require(fields.has("path"), "name", "`path` is missing", "name the file to edit");
    require(
        !line.hasMarker() || line.getMarker().contains("{mark}"),
        "marker",
        "this marker would start and end a block with the same line",
        "put `{mark}` where BEGIN and END belong");
    validator(line.hasValidate(), line.getValidate());
    if (line.hasSection() || line.hasOption() || line.hasValue()) {
      option(line);
    }
  }

  private void option(LineResource line) {
    boolean absent = line.getState() == Presence.PRESENCE_ABSENT;
    require(
        absent
            ? line.hasOption() || !line.getSection().isEmpty()
            : line.hasOption() && line.hasValue(),
        "name",
        "an edit of an INI file needs `option` and `value`",
        "add them; to remove a whole `section`, name it with `state: absent`");
    require(
        !line.hasOption() || INI_OPTION.matcher(line.getOption()).matches(),
        "option",
        "this would not be read back as an option",
        "write a name that starts with none of `#;[` and has no space at its ends");
    for (String other :
        List.of("line", "block", "replace", "match", "insert_after", "insert_before")) {
      require(
          !fields.has(other),
          other,
          "`" + other + "` does not go with `section` or `option`",
          "remove it");
    }
  }

  private void validator(boolean present, String command) {
    require(
        !present || command.contains("%s"),
        "validate",
        "this command does not look at the new file",
        "put `%s` where its path belongs");
  }

  private void service(ServiceResource service) {
    require(
        UNIT.matcher(service.getName()).matches() && !service.getName().startsWith("."),
        "name",
        "this is not the name of a unit",
        "write it like `docker` or `backup.timer`");
    require(
        !Set.of("drover-agent", "drover-agent.service").contains(service.getName()),
        "name",
        "the agent cannot manage its own unit",
        "write a drop-in for it under `files`");
    require(
        service.getState() != ServiceResource.State.STATE_MASKED
            || Stream.of("content", "source", "template").noneMatch(fields::has),
        "state",
        "a mask would replace this unit's file",
        "use `state: stopped`");
  }

  private void command(CommandResource command) {
    notEmpty("run", command.getRunCount());
    notEmpty("unless", command.getUnlessCount());
    notEmpty("on_change", command.getOnChangeCount());
    require(
        command.getArgsCount() == 0 || command.hasScript(),
        "args",
        "`args` goes with `script`",
        "write `run` as a list instead");
    require(
        command.getEnvMap().keySet().stream().allMatch(VARIABLE.asMatchPredicate()),
        "env",
        "one of these is not the name of an environment variable",
        "use letters, digits and `_`");
  }

  private void condition(CheckResource check) {
    if (check.hasFail()) {
      boolean secret = fields.get("fail").orElseThrow().isSecret();
      problems.add(
          fields.positionOf("fail"),
          secret ? "this check fails, and its message holds a secret" : check.getFail(),
          "mend what the check's `when` reads");
    }
    notEmpty("run", check.getRunCount());
    Matcher endpoint = ENDPOINT.matcher(check.getTcp());
    require(
        !check.hasTcp() || (endpoint.matches() && Integer.parseInt(endpoint.group(1)) <= 65_535),
        "tcp",
        "this is not a port",
        "write `HOST:PORT`, or a port alone");
  }

  private void notEmpty(String field, int count) {
    require(count > 0 || !fields.has(field), field, "`" + field + "` is empty", "fill it in");
  }

  private void require(boolean holds, String field, String problem, String remedy) {
    if (!holds) {
      problems.add(fields.positionOf(field), problem, remedy);
    }
  }
}
