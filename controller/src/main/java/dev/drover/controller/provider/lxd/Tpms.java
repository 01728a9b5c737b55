package dev.drover.controller.provider.lxd;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineChange.Action;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An instance's TPMs, whose keys may be all that opens its disks. The server erases those keys when
 * it removes the device, and it edits one by removing it and adding it again.
 */
record Tpms(Survey survey, Instance instance) {
  /** What an edit erases, but for what an earlier apply was allowed to stage. */
  List<MachineChange> lossesBy(Edit edit) {
    Set<String> erased = erasedBy(edit);
    if (erased.isEmpty()) {
      return List.of();
    }
    return Sets.difference(erased, erasedBy(Edit.stagedIn(instance.own()))).stream()
        .map(
            device ->
                MachineChange.of(Action.DELETE, "tpm:" + instance.name() + "/" + device)
                    .on(instance.name())
                    .losing("its keys will be erased"))
        .toList();
  }

  private Set<String> erasedBy(Edit edit) {
    Map<String, Map<String, String>> before =
        Maps.filterValues(
            instance.effective().devices(), device -> "tpm".equals(device.get("type")));
    if (before.isEmpty() || edit.isEmpty()) {
      return Set.of();
    }
    Definition own = edit.applyTo(instance.own(), instance.effective());
    Map<String, Map<String, String>> after = survey.devicesOf(own.profiles()).devices();
    after.putAll(own.devices());
    return Sets.filter(
        before.keySet(), name -> !instance.effective().device(name).equals(after.get(name)));
  }
}
