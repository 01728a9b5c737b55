package dev.drover.controller.run;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Maps;
import com.google.common.primitives.ImmutableIntArray;
import dev.drover.controller.state.Deflated;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import java.util.Optional;

/**
 * A node's report, as a run holds those of a whole fleet. A line that another node has too is
 * shared. Of the rest, the long ones, which are diffs, are deflated together.
 *
 * @param outline the report, with the values of those long lines left blank
 * @param places where they stand in it
 */
record KeptReport(Report outline, ImmutableIntArray places, Optional<Deflated> longLines) {
  private static final int LONG_BYTES = 256;
  private static final Interner<ResourceReport> LINES = Interners.newWeakInterner();

  @SuppressWarnings("ReferenceEquality") // The interner returns its argument if that is new to it.
  static KeptReport of(Report report) {
    Report.Builder outline = report.toBuilder().clearResources();
    Report.Builder longLines = Report.newBuilder();
    ImmutableIntArray.Builder places = ImmutableIntArray.builder();
    for (ResourceReport line : report.getResourcesList()) {
      ResourceReport shared = LINES.intern(line);
      if (shared == line && line.getSerializedSize() > LONG_BYTES) {
        places.add(outline.getResourcesCount());
        longLines.addResources(line);
        shared = LINES.intern(withBlankValues(line));
      }
      outline.addResources(shared);
    }
    return new KeptReport(
        outline.build(),
        places.build(),
        Optional.of(longLines.build()).filter(it -> it.getResourcesCount() > 0).map(Deflated::of));
  }

  /** The keys still tell a thing that was changed from one that was added. */
  private static ResourceReport withBlankValues(ResourceReport line) {
    return line.toBuilder()
        .putAllBefore(Maps.transformValues(line.getBeforeMap(), text -> ""))
        .putAllAfter(Maps.transformValues(line.getAfterMap(), text -> ""))
        .build();
  }

  Report whole() {
    if (longLines.isEmpty()) {
      return outline;
    }
    Report lines = longLines.get().inflate(Report.parser());
    Report.Builder whole = outline.toBuilder();
    for (int i = 0; i < places.length(); i++) {
      whole.setResources(places.get(i), lines.getResources(i));
    }
    return whole.build();
  }
}
