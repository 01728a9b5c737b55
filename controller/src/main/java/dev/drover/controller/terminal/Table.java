package dev.drover.controller.terminal;

import dev.drover.controller.terminal.Output.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows whose columns line up. */
public final class Table {
  private static final int GAP = 2;

  private final List<Span[]> rows = new ArrayList<>();

  public Table(String... headings) {
    if (headings.length > 0) {
      row(Arrays.stream(headings).map(text -> Output.span(Style.BOLD, text)).toArray(Span[]::new));
    }
  }

  public void row(Span... cells) {
    rows.add(cells);
  }

  public void row(String... cells) {
    row(Arrays.stream(cells).map(Output::plain).toArray(Span[]::new));
  }

  public void print(Output out) {
    out.inBulk(this::printRows);
  }

  private void printRows(Output out) {
    int[] widths = new int[rows.stream().mapToInt(row -> row.length).max().orElse(0)];
    for (Span[] row : rows) {
      for (int column = 0; column < row.length; column++) {
        widths[column] = Math.max(widths[column], row[column].text().length());
      }
    }
    for (Span[] row : rows) {
      List<Span> line = new ArrayList<>();
      for (int column = 0; column < row.length; column++) {
        line.add(row[column]);
        line.add(Output.plain(" ".repeat(widths[column] + GAP - row[column].text().length())));
      }
      out.line(line.toArray(Span[]::new));
    }
  }
}
