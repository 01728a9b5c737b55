package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.proto.CommandResource;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import org.junit.jupiter.api.Test;

/** Runs the command that a {@code cron} task becomes, on a table in the test's folder. */
final class CronScriptTest extends ImportFixture {
  @Test
  void aJobOfTwoLinesFailsAndAddsNothing() throws IOException, InterruptedException {
    write("group_vars/all.yml", "job: one");
    importTasks(
        "- cron: {name: a, user: root, job: '{{ job }}', cron_file: %s}"
            .formatted(folder.resolve("table")));
    write("two.yml", "job: \"one\\ntwo\"");

    assertThat(exitCodeWith()).isZero();
    assertThat(exitCodeWith("@" + folder.resolve("two.yml"))).isOne();
    assertThat(read("table")).isEqualTo("#Ansible: a\n* * * * * root one\n");
  }

  private int exitCodeWith(String... variables) throws IOException, InterruptedException {
    CommandResource command = resource("w1", "command:cron", variables).getCommand();
    ProcessBuilder process = new ProcessBuilder(command.getRunList());
    process.environment().putAll(command.getEnvMap());
    return process.redirectError(Redirect.DISCARD).start().waitFor();
  }
}
