package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code uri}: a check if it waits for a URL to answer, and a probe if it fetches a page to read.
 */
final class UriModule {
  private static final Pattern SUCCESS =
      Pattern.compile(
          "\\w+(?:(?:\\.status|\\[['\"]status['\"]])(?: ?\\| ?int)? ?== ?200| is (?:succe\\w+|not failed))");
  private static final Pattern PART = Pattern.compile("\\.(?:content|json)\\b");
  private static final String FETCH =
      "python3 -c 'import sys, urllib.request as web; sys.stdout.buffer.write(web.urlopen(sys.argv[1], timeout=int(sys.argv[2])).read())' ";
  private static final String ANSIBLES_TIMEOUT = "30";
  private static final int ANSIBLES_RETRIES = 3;
  private static final int ANSIBLES_DELAY = 5;

  private UriModule() {}

  static void translate(Call call) {
    if (call.task.keys().has("register") && !call.task.keys().has("until") && !call.mayFail()) {
      ask(call);
      return;
    }
    // Any other request may be one that changes something, and a plan would send it.
    boolean waits =
        call.task
            .keys()
            .get("until")
            .flatMap(Trees::literal)
            .filter(SUCCESS.asMatchPredicate())
            .isPresent();
    if (!waits || call.mayFail() || !expects200(Set.of("GET", "HEAD"), call)) {
      throw new Untranslatable(
          "it does not just wait `until` a URL answers with 200",
          "call curl in a probe, in a check's `run`, or in a guarded command");
    }
    Value url = urlOf(call);
    call.declare(Kind.CHECK, call.label("wait", List.of(url)))
        .set("http", url)
        .set(
            "timeout",
            "{{ [%s | int * %s | int, 1] | max }}s"
                .formatted(
                    operandAt("retries", ANSIBLES_RETRIES, call),
                    operandAt("delay", ANSIBLES_DELAY, call)));
    call.notes.add("any status of 2xx will do, and plans and the agent's own checks ask too");
  }

  /** A GET is meant to change nothing, and its page is what later tasks want. */
  private static void ask(Call call) {
    if (call.loops() || call.hidesItsResult() || !expects200(Set.of("GET"), call)) {
      throw new Untranslatable(
          "it is more than one GET that expects 200, or has `no_log`, and nothing hides a probe's answer",
          "call curl in a guarded command");
    }
    String seconds = Words.quote(call.arguments.textOr(Trees.text(ANSIBLES_TIMEOUT), "timeout"));
    Questions.run(
        call,
        FETCH + Words.quote(urlOf(call)) + " " + seconds,
        probe -> read -> partOf(probe, read));
  }

  private static boolean expects200(Set<String> methods, Call call) {
    return methods.contains(call.arguments.choice("GET", "method"))
        && call.arguments.choice("200", "status_code").equals("200");
  }

  private static Value urlOf(Call call) {
    call.arguments.ignore("timeout", "return_content");
    call.arguments.expect(true, "validate_certs");
    Value url = call.arguments.require("url");
    ShownSecrets.refuseInArgument("uri", "url", url, call);
    return url;
  }

  private static Reads.Replacement partOf(Probe probe, Reads.Read read) {
    Matcher part = PART.matcher(read.rest());
    if (!part.lookingAt()) {
      throw Results.moreThanAProbeTells(read);
    }
    // Of a task that was skipped, the page would be read before its default could count.
    if (!probe.terms().when().isEmpty()
        && new Reads.Read(read.name(), read.rest().substring(part.end())).isGuarded()) {
      throw Results.moreThanAProbeTells(read);
    }
    String page = probe.answer() + ".stdout";
    return new Reads.Replacement(
        part.group().equals(".json") ? "(" + page + " | from_json)" : page, part.end());
  }

  private static String operandAt(String key, int otherwise, Call call) {
    return Jinja.operandOf(
        call.task.keys().get(key).map(call.binder::value).orElse(Trees.scalar(otherwise)));
  }
}
