package dev.drover.agent.ledger;

import com.google.protobuf.ByteString;
import dev.drover.agent.host.HostFailure;
import dev.drover.common.content.ChunkDirectory;
import dev.drover.common.content.ChunkSource;
import dev.drover.common.content.Contents;
import dev.drover.proto.Content;
import dev.drover.proto.LedgerCommit;
import dev.drover.proto.LedgerEntry;
import dev.drover.proto.SettingRecord;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The entries of one node. Updates stay in memory until {@link #commit}, so a plan can work with a
 * ledger just as an apply does, and leave no trace.
 */
public final class Ledger {
  /** How much superseded data the journal may hold, beyond as much again as is live. */
  private static final long SLACK_BYTES = 64 * 1024;

  private final Path directory;
  private final Journal journal;
  private final ChunkDirectory chunks;
  private final Map<String, LedgerEntry> entries = new LinkedHashMap<>();
  private final Set<String> uncommitted = new LinkedHashSet<>();
  private boolean written;

  private Ledger(Path directory) {
    this.directory = directory;
    this.journal = new Journal(directory.resolve("journal"));
    this.chunks = new ChunkDirectory(directory.resolve("replaced"));
  }

  /** Reads a ledger, and writes nothing. One that is damaged or too new is refused. */
  public static Ledger open(Path directory) {
    Ledger ledger = new Ledger(directory.toAbsolutePath());
    try {
      ledger.journal.replay(commit -> commit.getEntriesList().forEach(ledger::store));
    } catch (IOException e) {
      throw HostFailure.of("read the ledger in " + directory, e);
    }
    return ledger;
  }

  /** All entries, oldest first. */
  public List<LedgerEntry> entries() {
    return List.copyOf(entries.values());
  }

  /** The entry with this key; one that holds nothing else, if there is none. */
  public LedgerEntry get(String key) {
    LedgerEntry entry = entries.get(key);
    return entry == null ? blank(key) : entry;
  }

  public void put(LedgerEntry entry) {
    if (!entry.equals(get(entry.getKey()))) {
      store(entry);
      uncommitted.add(entry.getKey());
    }
  }

  public void update(String key, Consumer<LedgerEntry.Builder> edit) {
    LedgerEntry.Builder entry = get(key).toBuilder();
    edit.accept(entry);
    put(entry.build());
  }

  /** Makes all updates so far durable, as one. */
  public void commit() {
    if (uncommitted.isEmpty()) {
      return;
    }
    LedgerCommit.Builder commit = LedgerCommit.newBuilder();
    uncommitted.forEach(key -> commit.addEntries(get(key)));
    try {
      journal.append(commit.build());
    } catch (IOException e) {
      throw HostFailure.of("write the ledger in " + directory, e);
    }
    uncommitted.clear();
    written = true;
  }

  /** Saves the bytes of a file that is about to be replaced. */
  public Content keep(InputStream bytes) throws IOException {
    written = true;
    return Contents.chunked(bytes, chunks);
  }

  /** Whether all that {@link #keep} saved of a content is still as it was. */
  public boolean canGiveBack(Content content) {
    return content.getChunksList().stream().allMatch(chunks::isIntact);
  }

  /** Gives back what {@link #keep} saved. */
  public ChunkSource kept() {
    return chunks;
  }

  /** Commits, and frees the space of what is no longer needed. */
  public void finish() {
    commit();
    if (!written) {
      return;
    }
    try {
      chunks.retain(keptChunks());
      long live = entries.values().stream().mapToLong(LedgerEntry::getSerializedSize).sum();
      if (journal.size() > 2 * live + SLACK_BYTES) {
        journal.rewrite(
            entries.values().stream()
                .map(entry -> LedgerCommit.newBuilder().addEntries(entry).build())
                .toList());
      }
    } catch (IOException e) {
      throw HostFailure.of("tidy the ledger in " + directory, e);
    }
  }

  private Set<ByteString> keptChunks() {
    Set<ByteString> kept = new HashSet<>();
    for (LedgerEntry entry : entries.values()) {
      for (SettingRecord setting : entry.getSettingsList()) {
        kept.addAll(setting.getPrior().getContent().getChunksList());
      }
    }
    return kept;
  }

  private void store(LedgerEntry entry) {
    if (entry.equals(blank(entry.getKey()))) {
      entries.remove(entry.getKey());
    } else {
      entries.put(entry.getKey(), entry);
    }
  }

  private static LedgerEntry blank(String key) {
    return LedgerEntry.newBuilder().setKey(key).build();
  }
}
