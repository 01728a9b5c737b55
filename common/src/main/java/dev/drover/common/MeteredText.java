package dev.drover.common;

/**
 * A text that tells of each look at a character: the only way to stop a regular expression that has
 * run away.
 */
public record MeteredText(String text, Runnable onLook) implements CharSequence {
  @Override
  public char charAt(int index) {
    onLook.run();
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
