package dev.drover.controller.state;

import dev.drover.proto.Report;
import dev.drover.proto.Standing;
import java.time.Instant;
import java.util.Optional;

/**
 * All that the state knows of how one node is.
 *
 * @param held the revision that it holds, or 0
 * @param foreign it got that revision from another state
 * @param target the revision that it should hold, or 0
 * @param holdsTarget it holds that revision, and the last round of it
 * @param heldBack a rollout was to change it, and has not reached it
 * @param standing what it said of itself at the time {@code heard}
 * @param gist its newest report, with only the resources that were wrong, and none of their values
 * @param repairs how many drifted resources it has ever put right
 */
public record Vitals(
    NodeRecord node,
    long held,
    boolean foreign,
    long target,
    boolean holdsTarget,
    boolean heldBack,
    Standing standing,
    Optional<Instant> heard,
    Optional<Report> gist,
    long repairs) {}
