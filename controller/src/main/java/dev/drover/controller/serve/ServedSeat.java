package dev.drover.controller.serve;

import dev.drover.controller.fleet.Fleet;
import dev.drover.controller.progress.Monitor;
import dev.drover.controller.run.Controller;
import dev.drover.controller.run.RunResult;
import dev.drover.controller.run.Seat;
import java.io.Closeable;
import java.util.Optional;

/** One command's place in a server. Closing it stops the command at its next step. */
final class ServedSeat implements Seat, AutoCloseable {
  /** What the command may do. */
  enum Rank {
    READER,
    WRITER,
    /** It was given the pen before it began. */
    PEN_HOLDER
  }

  private final Hub hub;
  private final String author;
  private final Rank rank;
  private final Fleet fleet;
  private Optional<RunResult> result = Optional.empty();

  ServedSeat(Hub hub, String author, Rank rank) {
    this.hub = hub;
    this.author = author;
    this.rank = rank;
    fleet = hub.newFleet(isReadOnly() ? Fleet.Addresses.RECORDED : Fleet.Addresses.GIVEN);
  }

  @Override
  public Controller open(Use use, Monitor monitor) {
    if (isReadOnly() && use != Use.READ) {
      throw Seat.refusalOfReader();
    }
    Closeable release = () -> {};
    if (use == Use.CHANGE && rank == Rank.WRITER) {
      hub.pen().take(author);
      release = hub.pen()::putDown;
    }
    return new Controller(hub.state(), fleet, hub.clock(), monitor, author, release);
  }

  @Override
  public boolean isReadOnly() {
    return rank == Rank.READER;
  }

  @Override
  public void announce(String command) {
    hub.log().accept(author + " runs " + command);
  }

  @Override
  public void applied(RunResult result) {
    this.result = Optional.of(result);
  }

  /** Empty unless the command was an apply that got as far as a result. */
  Optional<RunResult> result() {
    return result;
  }

  @Override
  public void listenForBoots(String address) {
    hub.boots().listenAt(address);
  }

  @Override
  public void close() {
    fleet.close();
  }
}
