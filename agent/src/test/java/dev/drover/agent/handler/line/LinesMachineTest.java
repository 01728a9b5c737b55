package dev.drover.agent.handler.line;

import dev.drover.agent.contract.Case;
import dev.drover.agent.contract.HandlerContract;
import java.util.List;

class LinesMachineTest extends HandlerContract {
  private static final String FILE = "/srv/lines/file";
  private static final String ORIGINAL = "# caf\\351\\nPort 22\\n\\n  last";

  @Override
  protected List<Case> cases() {
    return List.of(
        edit("a new line", "line: 'added'", "# caf\\351\\nPort 22\\n\\n  last\\nadded\\n")
            .brokenBy("sed -i /added/d " + FILE),
        edit("a matched line", "line: 'Port 2' match: '^Port'", "# caf\\351\\nPort 2\\n\\n  last")
            .brokenBy("sed -i s/2/3/ " + FILE),
        edit("a removed line", "state: PRESENCE_ABSENT match: '^#'", "Port 22\\n\\n  last")
            .brokenBy("sed -i '1i # again' " + FILE),
        edit(
                "a replacement",
                "match: '^Port (.*)' replace: '#\\\\1'",
                "# caf\\351\\n#22\\n\\n  last")
            .brokenBy("sed -i 's/#22/Port 22/' " + FILE),
        edit(
                "a block",
                "block: 'one\\ntwo\\n' insert_after: '^Port'",
                "# caf\\351\\nPort 22\\n# BEGIN drover edit\\none\\ntwo\\n# END drover edit\\n\\n  last")
            .brokenBy("sed -i /two/d " + FILE),
        edit(
                "an option",
                "section: 's' option: 'a' value: '1'",
                "# caf\\351\\nPort 22\\n\\n  last\\n[s]\\na = 1\\n")
            .brokenBy("echo a=2 >>" + FILE),
        Case.of(
                "a created file",
                "line { name: 'edit' path: '" + FILE + "' line: 'only' create: true }")
            .given("rm -rf /srv/lines")
            .converged("echo only | cmp - " + FILE)
            .brokenBy("rm " + FILE)
            .left("test ! -e /srv/lines"));
  }

  private static Case edit(String name, String fields, String edited) {
    return Case.of(name, "line { name: 'edit' path: '/srv/lines/link' " + fields + " }")
        .given(
            "rm -rf /srv/lines; mkdir /srv/lines; cd /srv/lines; ln -s file link;"
                + ("printf '" + ORIGINAL + "' > file; chown bin file; chmod 640 file"))
        .converged("printf '" + edited + "' | cmp - " + FILE)
        .left("printf '" + ORIGINAL + "' | cmp - " + FILE)
        .foreign("stat -c '%n %F %a %U' /srv/lines/*");
  }
}
