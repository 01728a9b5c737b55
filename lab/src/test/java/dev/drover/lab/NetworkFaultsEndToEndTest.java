package dev.drover.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.fault.Point;
import dev.drover.lab.fault.Victim;
import dev.drover.lab.fault.Workload;
import dev.drover.lab.fault.Workload.Stage;
import dev.drover.lab.rig.Container;
import dev.drover.lab.rig.Job;
import dev.drover.lab.rig.Lab;
import dev.drover.lab.rig.Site;
import dev.drover.lab.rig.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each fault meets a node that is dialled and one that can only dial, side by side. */
@Tag("container")
@Tag("faults")
final class NetworkFaultsEndToEndTest {
  private static final String SERVER = "10.99.0.1:7444";

  @RegisterExtension final Site push = new Site();
  @RegisterExtension final Site pull = new Site();
  private final List<Link> links = new ArrayList<>();

  private record Link(Site site, String siteKeys, Container node, Workload workload) {
    static Link to(Site site, String siteKeys, String name) {
      Link link = new Link(site, siteKeys, new Victim(site.boot(name)).node(), new Workload(site));
      site.describe(siteKeys, "{}");
      site.shell("lab-enrol " + name);
      return link;
    }

    Job startApply() {
      site.describe(siteKeys, workload.next());
      return site.start("apply", "--yes");
    }

    /** The node is cut off in the middle of its run, and finishes that alone. */
    Job startApplyThatIsCutOff() {
      node.shell("cat >" + Workload.HOOK + " <<END\n" + dropping("") + "\nEND");
      Job apply = startApply();
      Lab.await("the run is over", () -> workload.assertNothingTorn(node) == Stage.DONE);
      return apply;
    }

    void mend() {
      assertThat(node.shell("nft list table ip fault"))
          .as("dropped packets")
          .containsPattern("packets [1-9]");
      node.shell("nft delete table ip fault; rm -f " + Workload.HOOK);
    }
  }

  @TestFactory
  Stream<DynamicTest> aBadNetwork() {
    Steps step = new Steps(() -> push.transcript() + pull.transcript());
    Stream<DynamicTest> quick =
        Stream.of(
            step.of("the nodes converge", this::start),
            step.of("an apply gets through with a tenth of the packets lost", this::loseSome),
            step.of("an apply outlasts a short partition", this::partBriefly));
    return Point.isLongSet()
        ? Stream.concat(
            quick, Stream.of(step.of("a long one ends it, and loses nothing", this::partForLong)))
        : quick;
  }

  private void start() {
    links.add(Link.to(push, "", "n1"));
    Link dialling = Link.to(pull, "controller: {addresses: ['" + SERVER + "']}\n", "n2");
    links.add(dialling);
    dialling
        .node()
        .shell(
            "nft 'table ip shut { chain in { type filter hook input priority 0; tcp dport 7443 drop; }; }'");
    pull.start("serve", "--no-web", "--listen", SERVER).awaitOutput("serving on port");
    dialling.node().shell("systemctl restart drover-agent");
    Lab.await("it has dialled in", () -> pull.drover("status").out().contains("never applied"));
    applyToBoth();
  }

  private void loseSome() {
    links.forEach(link -> link.node().shell(dropping("numgen inc mod 10 == 0")));
    applyToBoth();
    links.forEach(Link::mend);
  }

  private void partBriefly() {
    for (Link link : links) {
      Job apply = link.startApplyThatIsCutOff();
      link.mend();
      apply.finish().succeeds();
    }
  }

  private void partForLong() {
    for (Job apply : links.stream().map(Link::startApplyThatIsCutOff).toList()) {
      assertThat(apply.finish().exitsWith(1).printed()).contains("check that the machine is up");
    }
    links.forEach(Link::mend);
    for (Link link : links) {
      Lab.await("it is back", () -> link.site().drover("status").exitCode() == 0);
      assertThat(link.site().drover("report", link.node().name()).out())
          .contains("revision 4", "service:app");
      link.site().apply().assertUnchanged();
    }
  }

  private void applyToBoth() {
    links.stream().map(Link::startApply).toList().forEach(apply -> apply.finish().succeeds());
    links.forEach(link -> link.workload().assertConverged(link.node()));
  }

  private static String dropping(String which) {
    String chain =
        "chain %s { type filter hook %s priority 0; meta l4proto tcp %s counter drop; };";
    return "nft 'table ip fault { %s %s }'"
        .formatted(chain.formatted("in", "input", which), chain.formatted("out", "output", which));
  }
}
