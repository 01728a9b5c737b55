package dev.drover.controller.machine;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.ProviderKind;
import dev.drover.controller.provider.Step;
import dev.drover.proto.Manifest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The plans of providers, which know nothing of each other, on their way into one. There a download
 * that several need is made once, and any other id that several use ends in {@code @PROVIDER}.
 */
final class ProviderPlans {
  private final Manifest manifest;
  private final Map<String, MachinePlan.Builder> byAddress = new LinkedHashMap<>();

  ProviderPlans(Manifest manifest) {
    this.manifest = manifest;
  }

  MachinePlan.Builder of(String address) {
    return byAddress.computeIfAbsent(address, unused -> new MachinePlan.Builder());
  }

  void addTo(MachinePlan.Builder whole) {
    Map<String, MachinePlan> plans =
        new LinkedHashMap<>(Maps.transformValues(byAddress, MachinePlan.Builder::build));
    Multiset<String> ids =
        plans.values().stream()
            .flatMap(plan -> plan.changes().stream().map(MachineChange::id).distinct())
            .collect(toCollection(HashMultiset::create));
    Map<List<MachineChange>, Step> downloads = new LinkedHashMap<>();
    plans.forEach(
        (address, plan) -> {
          for (Step step : plan.steps()) {
            if (step.stage() == Step.Stage.DOWNLOAD) {
              downloads.merge(step.changes(), step, ProviderPlans::forBoth);
            } else {
              whole.step(toldApart(step, ids, nameOf(address)));
            }
          }
          plan.failures().forEach(each -> whole.fail(each.nodes(), each.failure()));
          plan.notices().forEach(whole::notice);
          plan.providers().forEach(whole::uses);
        });
    downloads.values().forEach(whole::step);
  }

  private static Step forBoth(Step first, Step second) {
    List<String> nodes = Stream.concat(first.nodes().stream(), second.nodes().stream()).toList();
    return new Step(first.stage(), first.changes(), nodes, first.work());
  }

  private static Step toldApart(Step step, Multiset<String> ids, String provider) {
    List<MachineChange> changes =
        step.changes().stream()
            .map(change -> ids.count(change.id()) > 1 ? change.at(provider) : change)
            .toList();
    return new Step(step.stage(), changes, step.nodes(), step.work());
  }

  /** One that has left the manifest goes by its address. */
  private String nameOf(String address) {
    return manifest.getProvidersMap().entrySet().stream()
        .filter(entry -> ProviderKind.addressOf(entry.getValue()).equals(address))
        .map(Map.Entry::getKey)
        .min(String::compareTo)
        .orElse(address);
  }
}
