package dev.drover.controller.template;

import org.yaml.snakeyaml.scanner.ScannerImpl;

/** JSON, YAML 1.2 and Ansible let a slash be escaped. SnakeYAML does not, and has no option. */
public final class YamlEscapes {
  private YamlEscapes() {}

  /** To be called before a scanner is made. It holds for all of them from then on. */
  public static synchronized void allowSlash() {
    ScannerImpl.ESCAPE_REPLACEMENTS.putIfAbsent('/', "/");
  }
}
