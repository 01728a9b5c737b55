package dev.drover.controller.cli;

import static java.util.stream.Collectors.joining;

import dev.drover.controller.ansible.AnsibleImport;
import dev.drover.controller.ansible.Report;
import dev.drover.controller.ansible.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = "Write a manifest from another tool's files.",
    subcommands = ImportCommand.Ansible.class)
final class ImportCommand {
  @Command(
      name = "ansible",
      description = "Write a manifest from an inventory and playbooks. It runs nothing.")
  static final class Ansible extends DroverCommand {
    @Option(
        names = {"-i", "--inventory"},
        required = true,
        paramLabel = "INVENTORY",
        description = "An INI or YAML file, a folder of them, or HOST,HOST. Can be repeated.")
    private List<String> inventories = new ArrayList<>();

    @Parameters(paramLabel = "PLAYBOOK", description = "The playbooks, in the order that they run.")
    private List<Path> playbooks = new ArrayList<>();

    @Option(
        names = {"-e", "--extra-vars"},
        paramLabel = "KEY=VALUE|@FILE",
        description =
            "Variables that the playbooks are run with. They are written to the manifest.")
    private List<String> extraVariables = new ArrayList<>();

    @Option(
        names = {"-o", "--output"},
        paramLabel = "DIR",
        description = "Where to write (default: here).")
    private @Nullable Path directory;

    @Option(names = "--force", description = "Replace files that exist.")
    private boolean force;

    @Mixin private VaultOption vault;
    @Mixin private JsonOption json;

    @Override
    Access access() {
      return Access.LOCAL;
    }

    @Override
    ExitCode run(Workspace workspace) throws IOException {
      Path manifest = workspace.manifestIn(directory);
      String name =
          InitCommand.siteNameOf(manifest.toAbsolutePath().normalize().resolveSibling(""));
      AnsibleImport site =
          AnsibleImport.of(
              new Request(
                  inventories,
                  playbooks,
                  extraVariables,
                  vault.passwords(workspace.environment()),
                  workspace.environment(),
                  manifest,
                  name));
      List<Path> conflicts = site.destination().conflicts();
      if (!conflicts.isEmpty() && !force) {
        throw new BadUsage(
            "nothing was written, as this would replace "
                + conflicts.stream().map(Path::toString).collect(joining(", ")),
            "choose another folder with -o, or add --force");
      }
      Report report = new Report(site, manifest, site.destination().write());
      json.print(workspace.out(), report::toJson, report::print);
      return ExitCode.DONE;
    }
  }
}
