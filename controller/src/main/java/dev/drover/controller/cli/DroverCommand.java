package dev.drover.controller.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that acts in the workspace that the shared options describe. */
abstract class DroverCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  abstract ExitCode run(Workspace workspace) throws IOException;

  Access access() {
    return Access.FULL;
  }

  /** Whether it stops once nobody reads it, as in {@code drover status --watch | head}. */
  boolean endsWithItsOutput() {
    return access() == Access.READ_ONLY;
  }

  @Override
  public final Integer call() throws IOException {
    return ((Main) root().userObject()).dispatch(this);
  }

  final String name() {
    return spec.qualifiedName();
  }

  final VaultOption vault() {
    return VaultOption.of(spec);
  }

  final CommandSpec root() {
    return spec.root();
  }
}
