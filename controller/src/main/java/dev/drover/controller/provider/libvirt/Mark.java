package dev.drover.controller.provider.libvirt;

import com.google.common.base.Splitter;
import dev.drover.common.Failure;
import dev.drover.controller.provider.Owner;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The ownership mark in a VM's or a network's metadata.
 *
 * @param uuid that of the marked thing, so that a clone, which copies the mark, is not ours
 * @param notes what Drover must remember of the thing, and cannot read from it
 */
record Mark(String site, String fingerprint, UUID uuid, SortedMap<String, String> notes) {
  static final String NAMESPACE = "https://drover.dev/xmlns/libvirt";
  static final String PREFIX = "drover";
  static final String NODE = "node";
  static final String PHASE = "phase";
  static final String ADDRESS = "address";
  static final String CLOUD_INIT = "cloud-init";

  /** Someone else made the VM, so the manifest's defaults say nothing about it. */
  static final String ADOPTED = "adopted";

  /** The VM has had UEFI, whose variables are still on the host. */
  static final String NVRAM = "nvram";

  /** What is still to be done inside the guest: see {@link Chores}. */
  static final String CHORES = "chores";

  /** The MACs whose reservations on a network are Drover's. */
  static final String RESERVED = "reserved";

  // What Drover has set these fields of a network to: see Leftovers.
  static final String DNS = "dns";
  static final String DOMAIN = "domain";
  static final String BOOT = "boot";

  private static final List<String> NOTES =
      List.of(
          NODE, PHASE, ADDRESS, CLOUD_INIT, ADOPTED, NVRAM, CHORES, RESERVED, DNS, DOMAIN, BOOT);
  private static final String VERSION = "1";

  /** How far a VM has come. Each is recorded before the work that would make the last one a lie. */
  enum Phase {
    /** It is being made or deleted, so its system disk holds nothing to keep. */
    INCOMPLETE,
    /** It is whole, but Drover never started it: the join certificate in its seed may be stale. */
    DORMANT,
    STARTED
  }

  static Mark of(Owner owner, UUID uuid) {
    return new Mark(owner.site(), owner.fingerprint().get().orElseThrow(), uuid, new TreeMap<>());
  }

  /** The mark that {@code site} put on the thing that {@code definition} describes. */
  static Optional<Mark> read(Xml definition, String site) {
    return element(definition)
        .filter(mark -> mark.has("site", site))
        .map(mark -> parse(mark, definition.text("name").orElseThrow()));
  }

  /** The name of whichever site has marked the thing. */
  static Optional<String> siteOf(Xml definition) {
    return element(definition).flatMap(mark -> mark.attribute("site"));
  }

  /** The fixed address of a VM of whichever site. */
  static Optional<String> addressOf(Xml definition) {
    return element(definition).flatMap(mark -> mark.attribute(ADDRESS));
  }

  private static Optional<Xml> element(Xml definition) {
    String uuid = definition.text("uuid").orElseThrow();
    return definition
        .find("metadata")
        .flatMap(metadata -> metadata.childInNamespace(NAMESPACE))
        .filter(mark -> mark.has("uuid", uuid));
  }

  private static Mark parse(Xml mark, String name) {
    if (!mark.attribute("version").equals(Optional.of(VERSION))) {
      throw new Failure(name + " was made by a newer Drover", "upgrade Drover on this machine");
    }
    SortedMap<String, String> notes = new TreeMap<>();
    for (String key : NOTES) {
      mark.attribute(key).ifPresent(value -> notes.put(key, value));
    }
    return new Mark(
        mark.attribute("site").orElseThrow(),
        mark.attribute("fingerprint").orElse(""),
        UUID.fromString(mark.attribute("uuid").orElseThrow()),
        notes);
  }

  Optional<String> note(String key) {
    return Optional.ofNullable(notes.get(key));
  }

  Mark with(String key, String value) {
    SortedMap<String, String> more = new TreeMap<>(notes);
    more.put(key, value);
    return new Mark(site, fingerprint, uuid, more);
  }

  Mark without(String key) {
    SortedMap<String, String> others = new TreeMap<>(notes);
    others.remove(key);
    return new Mark(site, fingerprint, uuid, others);
  }

  /** A note that lists things, each one word. */
  List<String> words(String key) {
    return Splitter.on(' ').omitEmptyStrings().splitToList(note(key).orElse(""));
  }

  Mark withWords(String key, Collection<String> words) {
    return words.isEmpty() ? without(key) : with(key, String.join(" ", words));
  }

  Mark in(Phase phase) {
    return with(PHASE, phase.name().toLowerCase(Locale.ROOT));
  }

  boolean isOf(Owner owner) {
    return owner.fingerprint().get().equals(Optional.of(fingerprint));
  }

  boolean isIn(Phase phase) {
    return equals(in(phase));
  }

  /** In place of any mark that it has; others' metadata stays. */
  void addTo(Xml definition) {
    Xml metadata = definition.child("metadata");
    metadata.childInNamespace(NAMESPACE).ifPresent(Xml::remove);
    fill(metadata.addInNamespace(NAMESPACE, PREFIX + ":owner"));
  }

  /** As libvirt takes it for a VM that exists: it adds the namespace itself. */
  Xml alone() {
    return fill(Xml.root("owner"));
  }

  private Xml fill(Xml mark) {
    notes.forEach(mark::set);
    return mark.set("version", VERSION)
        .set("site", site)
        .set("fingerprint", fingerprint)
        .set("uuid", uuid);
  }
}
