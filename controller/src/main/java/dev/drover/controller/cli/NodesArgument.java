package dev.drover.controller.cli;

import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.SiteNode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The nodes for a command that only looks: a pattern, with or without {@code --limit}. */
final class NodesArgument {
  @Parameters(arity = "0..1", paramLabel = "PATTERN", description = "Only these nodes.")
  private @Nullable String pattern;

  @Mixin private LimitOption limit;
  @Mixin private VariablesOption variables;

  boolean narrows() {
    return pattern != null || limit.pattern().isPresent();
  }

  Site site(Workspace workspace) {
    return workspace.offlineSite(variables.values());
  }

  List<SiteNode> select(Workspace workspace) {
    return select(site(workspace));
  }

  List<SiteNode> select(Site site) {
    List<SiteNode> limited = Workspace.select(site, limit.pattern());
    return pattern == null
        ? limited
        : Workspace.select(site, Optional.of(pattern)).stream().filter(limited::contains).toList();
  }
}
