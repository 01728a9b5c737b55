package dev.drover.controller.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Ansible's {@code random} and {@code shuffle} with a {@code seed}. It draws what Python's Mersenne
 * Twister draws, so a cron job keeps its minute after a move.
 */
final class SeededRandom {
  private static final int WORDS = 624;
  private static final int MIDDLE = 397;

  private final int[] state = new int[WORDS];
  private int position;

  private SeededRandom(BigInteger seed) {
    byte[] bytes = seed.toByteArray();
    int[] key = new int[Math.max(1, (seed.bitLength() + 31) / 32)];
    for (int i = 0; i < Math.min(bytes.length, key.length * 4); i++) {
      key[i / 4] |= Byte.toUnsignedInt(bytes[bytes.length - 1 - i]) << (8 * (i % 4));
    }
    state[0] = 19_650_218;
    for (int i = 1; i < WORDS; i++) {
      state[i] = 1_812_433_253 * folded(i - 1) + i;
    }
    int at = 1;
    for (int turn = 0; turn < Math.max(WORDS, key.length); turn++) {
      int word = turn % key.length;
      state[at] = (state[at] ^ (folded(at - 1) * 1_664_525)) + key[word] + word;
      at = after(at);
    }
    for (int turn = 1; turn < WORDS; turn++) {
      state[at] = (state[at] ^ (folded(at - 1) * 1_566_083_941)) - at;
      at = after(at);
    }
    state[0] = Integer.MIN_VALUE;
  }

  static Object choose(Call call) {
    if (!call.has("seed")) {
      throw unseeded("random");
    }
    SeededRandom random = new SeededRandom(seedOf(call));
    if (Values.plain(call.value()) instanceof Long end) {
      int start = call.integer("start", 0);
      int step = Math.max(1, call.integer("step", 1));
      if (call.integer("step", 1) < 0) {
        throw new Mistake("`random` got a negative step", "count upwards");
      }
      long count = Math.floorDiv(Math.subtractExact(end, start + 1L), (long) step) + 1;
      return start + step * random.below(count);
    }
    List<?> items = call.list();
    return items.get((int) random.below(items.size()));
  }

  static Object shuffle(Call call) {
    // Here Ansible takes an empty seed for none.
    if (!call.has("seed") || !Values.isTrue(call.value("seed"))) {
      throw unseeded("shuffle");
    }
    SeededRandom random = new SeededRandom(seedOf(call));
    List<Object> items = new ArrayList<>(call.list());
    for (int last = items.size() - 1; last > 0; last--) {
      Collections.swap(items, last, (int) random.below(last + 1L));
    }
    return items;
  }

  private static Mistake unseeded(String filter) {
    return new Mistake(
        "`" + filter + "` needs a seed, or it would be a change at every apply",
        "write `" + filter + "(seed=inventory_hostname)`");
  }

  private static BigInteger seedOf(Call call) {
    if (Values.plain(call.value("seed")) instanceof Long number) {
      return BigInteger.valueOf(number).abs();
    }
    byte[] text = call.text("seed").getBytes(UTF_8);
    return new BigInteger(1, Bytes.concat(text, DigestUtils.sha512(text)));
  }

  private long below(long count) {
    if (count <= 0) {
      throw new Mistake("`random` has nothing to choose from", "give it a wider range or a list");
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros(count);
    long drawn;
    do {
      drawn = draw(Math.min(bits, 32));
      drawn |= bits > 32 ? draw(bits - 32) << 32 : 0;
    } while (drawn >= count);
    return drawn;
  }

  private long draw(int bits) {
    int next = (position + 1) % WORDS;
    int joined = (state[position] & Integer.MIN_VALUE) | (state[next] & Integer.MAX_VALUE);
    int word = state[(position + MIDDLE) % WORDS] ^ (joined >>> 1) ^ ((joined & 1) * 0x9908b0df);
    state[position] = word;
    position = next;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    word ^= word >>> 18;
    return Integer.toUnsignedLong(word) >>> (32 - bits);
  }

  private int folded(int index) {
    return state[index] ^ (state[index] >>> 30);
  }

  /** Seeding goes round the state, and carries its last word over to its first. */
  private int after(int index) {
    if (index + 1 < WORDS) {
      return index + 1;
    }
    state[0] = state[index];
    return 1;
  }
}
