package dev.drover.controller.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.io.Resources;
import dev.drover.controller.schema.JsonSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Start a site: a manifest, and its schema for editors.")
final class InitCommand extends DroverCommand {
  private static final String SCHEMA = "drover.schema.json";
  private static final int LONGEST_NAME = 30;

  @Parameters(arity = "0..1", paramLabel = "DIR", description = "Where (default: here).")
  private @Nullable Path directory;

  @Override
  Access access() {
    return Access.LOCAL;
  }

  @Override
  ExitCode run(Workspace workspace) throws IOException {
    Path manifest = workspace.manifestIn(directory);
    if (Files.exists(manifest)) {
      throw new BadUsage(
          manifest + " exists already", "to refresh its schema, run drover schema > " + SCHEMA);
    }
    Path folder = Objects.requireNonNull(manifest.toAbsolutePath().normalize().getParent());
    Files.createDirectories(folder);
    String starter = Resources.toString(Resources.getResource(getClass(), "starter.yaml"), UTF_8);
    Files.writeString(manifest, starter.replace("SITE", siteNameOf(folder)), CREATE_NEW);
    Files.writeString(folder.resolve(SCHEMA), JsonSchema.generate());
    workspace.out().line("Wrote " + manifest + ". Next: drover doctor, drover plan, drover apply.");
    return ExitCode.DONE;
  }

  static String siteNameOf(Path folder) {
    String name = Ascii.toLowerCase(String.valueOf(folder.getFileName()));
    String plain = Ascii.truncate(name.replaceAll("[^a-z0-9]+", "-"), LONGEST_NAME, "");
    return plain.matches("-?[a-z].*") ? CharMatcher.is('-').trimFrom(plain) : "site";
  }
}
