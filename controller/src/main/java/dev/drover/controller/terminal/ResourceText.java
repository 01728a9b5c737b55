package dev.drover.controller.terminal;

import static dev.drover.controller.terminal.Output.plain;
import static dev.drover.controller.terminal.Output.span;

import dev.drover.common.report.Tally;
import dev.drover.proto.Cause;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import java.util.ArrayList;
import java.util.List;

/** One resource of a plan or a report, as text. */
record ResourceText(Output out) {
  private static final String INDENT = "      ";

  /** What happened to the resource, and why if it did not go as asked. */
  void headline(ResourceReport resource) {
    List<String> remarks = new ArrayList<>();
    if (resource.getResult() != Result.RESULT_PENDING
        && resource.getResult() != Result.RESULT_CHANGED) {
      remarks.add(Tally.label(resource.getResult()));
    }
    if (resource.getCause() == Cause.CAUSE_DRIFT) {
      remarks.add("drift");
    }
    switch (resource.getImpact()) {
      case IMPACT_LIVE -> remarks.add("live");
      case IMPACT_RESTART -> remarks.add("needs a restart");
      case IMPACT_DESTRUCTIVE -> remarks.add("destructive");
      case IMPACT_UNSPECIFIED, UNRECOGNIZED -> {}
    }
    if (resource.getContested()) {
      remarks.add("contested");
    }
    if (resource.getResult() == Result.RESULT_FAILED && !resource.getSource().isEmpty()) {
      remarks.add(resource.getSource());
    }
    out.line(
        plain("  "),
        sign(resource),
        plain(" " + resource.getId()),
        span(Style.FAINT, remarks.isEmpty() ? "" : "  (" + String.join(", ", remarks) + ")"));
  }

  void explanation(String message, String nextStep) {
    out.lines(INDENT, Style.PLAIN, message);
    if (!nextStep.isEmpty()) {
      out.line(plain(INDENT), span(Style.BOLD, "next: "), plain(nextStep));
    }
  }

  /** Each value's before and after; a text of several lines as a diff. */
  void values(ResourceReport resource) {
    for (ValueChange value : ValueChange.in(resource)) {
      String key = value.key();
      String before = value.before();
      String after = value.after();
      if (value.hasLines()) {
        out.line(span(Style.FAINT, INDENT + key + ":"));
        value.diff().forEach(line -> out.line(plain(INDENT + "  "), span(styleOfDiff(line), line)));
      } else {
        out.line(
            span(Style.FAINT, INDENT + key + ": "),
            before == null ? plain("") : shown(Style.RED, before),
            span(Style.FAINT, before == null ? "" : " -> "),
            after == null ? span(Style.FAINT, "(none)") : shown(Style.GREEN, after));
      }
    }
  }

  private static Output.Span shown(Style style, String value) {
    return value.isEmpty() ? span(Style.FAINT, "(empty)") : span(style, value);
  }

  private static Style styleOfDiff(String line) {
    return line.startsWith("+") ? Style.GREEN : line.startsWith("-") ? Style.RED : Style.FAINT;
  }

  private static Output.Span sign(ResourceReport resource) {
    return switch (resource.getResult()) {
      case RESULT_FAILED -> span(Style.RED, "!");
      case RESULT_SKIPPED, RESULT_DEFERRED -> span(Style.YELLOW, ">");
      case RESULT_CHANGED, RESULT_PENDING -> {
        if (resource.getLeaving()) {
          yield span(Style.RED, "-");
        }
        boolean appears =
            resource.getBeforeCount() == 0 && resource.getCause() != Cause.CAUSE_DRIFT;
        yield appears ? span(Style.GREEN, "+") : span(Style.YELLOW, "~");
      }
      case RESULT_UNCHANGED, RESULT_UNSPECIFIED, UNRECOGNIZED -> span(Style.FAINT, "=");
    };
  }
}
