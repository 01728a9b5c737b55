package dev.drover.controller.manifest.tree;

import dev.drover.controller.template.YamlEscapes;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerException;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.Token;

/**
 * YAML allows a tab between tokens and at the end of a line, but SnakeYAML stops at any tab where
 * it expects a token. This steps over those that are not indentation.
 */
final class TabSkippingScanner implements Scanner {
  private final StreamReader reader;
  private final Scanner scanner;
  private final Syntax syntax;

  TabSkippingScanner(String text, Syntax syntax) {
    YamlEscapes.allowSlash();
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    this.reader = new StreamReader(text);
    this.scanner = new ScannerImpl(reader, options);
    this.syntax = syntax;
  }

  @Override
  public boolean checkToken(Token.ID... choices) {
    scanAhead();
    return scanner.checkToken(choices);
  }

  @Override
  public Token peekToken() {
    scanAhead();
    return scanner.peekToken();
  }

  @Override
  public Token getToken() {
    scanAhead();
    return scanner.getToken();
  }

  @Override
  public void resetDocumentIndex() {
    scanner.resetDocumentIndex();
  }

  private void scanAhead() {
    while (true) {
      try {
        scanner.checkToken();
        return;
      } catch (ScannerException e) {
        boolean betweenTokens = e.getContextMark() == null;
        if (!betweenTokens
            || reader.peek() != '\t'
            || syntax.isIndentedWithTab(reader.getLine() + 1)) {
          throw e;
        }
        reader.forward();
      } catch (YAMLException withNoPosition) {
        throw new ScannerException(null, null, withNoPosition.getMessage(), reader.getMark());
      } catch (NumberFormatException e) {
        throw new ScannerException(null, null, "this escape names no character", reader.getMark());
      }
    }
  }
}
