package dev.drover.controller.template;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The names that one block of a template sets, over those of the blocks that it is written in. */
final class Locals {
  private final @Nullable Locals outer;
  private final Map<String, Object> own = new HashMap<>();

  Locals(@Nullable Locals outer) {
    this.outer = outer;
  }

  @Nullable Object find(String name) {
    Object value = own.get(name);
    return value != null || outer == null ? value : outer.find(name);
  }

  void set(String name, Object value) {
    own.put(name, value);
  }

  void clear() {
    own.clear();
  }

  /** All that can be seen from here, as it is now. */
  Locals snapshot() {
    Locals copy = outer == null ? new Locals(null) : outer.snapshot();
    copy.own.putAll(own);
    return copy;
  }

  /** What this block has set, but for names with a leading underscore. */
  Map<String, Object> exports() {
    return new TreeMap<>(Maps.filterKeys(own, name -> !name.startsWith("_")));
  }
}
