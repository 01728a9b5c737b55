package dev.drover.controller.ansible;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.drover.controller.ansible.draft.Assets;
import dev.drover.controller.ansible.draft.Draft;
import dev.drover.controller.ansible.draft.DraftRole;
import dev.drover.controller.ansible.draft.Findings;
import dev.drover.controller.ansible.inventory.Inventory;
import dev.drover.controller.ansible.inventory.InventoryReader;
import dev.drover.controller.ansible.module.Translator;
import dev.drover.controller.ansible.output.Bundle;
import dev.drover.controller.ansible.output.Destination;
import dev.drover.controller.ansible.output.Layout;
import dev.drover.controller.ansible.play.PlaybookWalker;
import dev.drover.controller.ansible.play.Project;
import dev.drover.controller.ansible.play.Settings;
import dev.drover.controller.ansible.source.Folders;
import dev.drover.controller.ansible.source.ProjectFiles;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.ansible.variable.Connection;
import dev.drover.controller.ansible.variable.Definitions;
import dev.drover.controller.ansible.variable.InventoryVariables;
import dev.drover.controller.ansible.variable.Meanings;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.ansible.variable.VariableScope;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Mapping.Entry;
import dev.drover.controller.manifest.tree.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An imported site that is valid, and not yet written.
 *
 * @param roles how many roles came of plays and of Ansible's roles
 */
public record AnsibleImport(Destination destination, Findings findings, int nodes, int roles) {
  /**
   * Reads and translates a project. A task can turn out wrong only once later ones are known, or
   * the manifest is validated. All is then done again without it, so nothing leans on it.
   *
   * @throws ManifestException if the project cannot be read
   */
  public static AnsibleImport of(Request request) throws IOException {
    Map<Position, Untranslatable> vetoes = new HashMap<>();
    try (Inputs inputs = Inputs.offline()) {
      ProjectFiles files = new ProjectFiles(inputs, request.vault());
      Inventory inventory = InventoryReader.read(request.inventories(), files);
      while (true) {
        int before = vetoes.size();
        AnsibleImport attempt = attempt(request, files, inventory, vetoes);
        if (vetoes.size() == before) {
          return attempt;
        }
      }
    }
  }

  private static AnsibleImport attempt(
      Request request,
      ProjectFiles files,
      Inventory inventory,
      Map<Position, Untranslatable> vetoes)
      throws IOException {
    Findings findings = new Findings();
    Draft draft = new Draft(findings, vetoes);
    Definitions definitions = new Definitions(findings::remark);
    InventoryVariables variables =
        new InventoryVariables(inventory, request.variableFolders(), files, definitions);
    Meanings meanings = new Meanings(variables.hosts(), request.environment());
    VariableScope scope =
        VariableScope.of(
            definitions.of(extraVariables(request, files), variables.tableOf(inventory.all())));
    Path folder = Folders.of(request.manifest());
    Assets assets = new Assets(folder, request.projectFolder());
    Settings settings =
        Settings.read(request.environment(), List.of(Path.of(""), request.projectFolder()), files);
    Project project =
        new Project(
            files,
            inventory,
            definitions,
            meanings,
            new Preview(meanings, inventory, files.evaluator()),
            draft,
            assets);
    PlaybookWalker walker =
        new PlaybookWalker(
            project, settings, variables.hosts(), scope, new Translator(draft, assets));
    request.playbooks().forEach(walker::walk);
    List<DraftRole> roles = draft.settle(variables.hosts(), inventory.members().keySet());
    Layout layout = new Layout(inventory, variables, draft, roles);
    layout.placeVariables(meanings);

    Map<String, Position> positions = new HashMap<>();
    inventory.hosts().forEach(host -> positions.put(host.name(), host.position()));
    Bundle bundle =
        new Bundle(
            Path.of(Folders.nameOf(request.manifest())),
            request.name(),
            layout,
            assets,
            files.vaults(),
            host ->
                new Connection(host, scope, project.preview())
                    .keys(
                        text -> findings.remark(requireNonNull(positions.get(host.name())), text)));
    bundle.validate(
        (task, problem) ->
            draft.veto(
                task, new Untranslatable("in a manifest, " + problem.problem(), problem.remedy())));
    return new AnsibleImport(
        new Destination(folder, bundle), findings, positions.size(), roles.size());
  }

  private static List<Entry> extraVariables(Request request, ProjectFiles files) {
    List<Entry> entries = new ArrayList<>();
    Position position = Position.startOf(Path.of("-e"));
    for (String option : request.extraVariables()) {
      if (option.startsWith("@")) {
        entries.addAll(files.variables(Path.of(option.substring(1))).entries());
      } else if (option.startsWith("{")) {
        entries.addAll(Trees.expectMap(files.parse(position.file(), option), "-e").entries());
      } else {
        for (Words.Word word : Words.of(option)) {
          List<String> parts = Splitter.on('=').limit(2).splitToList(word.unquoted());
          if (parts.size() < 2) {
            throw new ManifestException(
                position, "a variable here has no `=`", "write KEY=VALUE or @FILE");
          }
          entries.add(new Entry(Text.literal(parts.get(0), position), Trees.text(parts.get(1))));
        }
      }
    }
    return entries;
  }
}
