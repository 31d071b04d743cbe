package dev.raylake.storage.internal.cloud;

import dev.raylake.storage.internal.ByteRange;
import dev.raylake.storage.internal.Transfer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A range of an object that one request fetches. {@link CloudFile} holds its state. */
final class Span {
  private static final long LEAST = 256 << 10;

  /** Larger requests are fewer, and smaller ones that run together end sooner. */
  static final long MOST = 4 << 20;

  /** Unwanted bytes up to this many arrive sooner than the answer to a further request. */
  private static final long MAX_GAP = 512 << 10;

  final long start;
  final long end;

  /** How many bytes are read before it is dropped. */
  final long wanted;

  /** The span that is needed after this one. */
  @Nullable Span next;

  /** The span that is needed no more once this one is read. */
  @Nullable Span previous;

  @Nullable Transfer<byte[]> transfer;
  long served;

  Span(long start, long end, long wanted) {
    this.start = start;
    this.end = end;
    this.wanted = wanted;
  }

  /** Makes a span that stays however often it is read. */
  static Span kept(long start, long end) {
    return new Span(start, end, Long.MAX_VALUE);
  }

  int length() {
    return (int) (end - start);
  }

  /** Covers sorted ranges with few spans, all of which are to be in memory together. */
  static List<Span> covering(List<ByteRange> ranges, long most) {
    List<Span> spans = new ArrayList<>();
    for (Span joined : join(ranges, Long.MAX_VALUE, MAX_GAP)) {
      split(new ByteRange(joined.start, joined.end), most)
          .forEach(piece -> spans.add(kept(piece.start, piece.end)));
    }
    return spans;
  }

  /**
   * Covers sorted ranges that are too large for the room with chains of spans. The ranges advance
   * together, so each gets a part of the room that goes with its length. The short ones share a
   * chain.
   */
  static List<List<Span>> chains(List<ByteRange> ranges, long room) {
    // A chain has one span that is read, one on its way, and for a moment the one before.
    double fraction = room / 3.0 / ranges.stream().mapToLong(ByteRange::length).sum();
    List<List<Span>> chains = new ArrayList<>();
    List<ByteRange> run = new ArrayList<>();
    List<Span> shared = new ArrayList<>();
    for (ByteRange range : ranges) {
      if (range.length() <= LEAST) {
        run.add(range);
        continue;
      }
      shared.addAll(join(run, bounded(room / 8), 0));
      run.clear();
      List<Span> chain = split(range, bounded((long) (range.length() * fraction)));
      IntStream.range(1, chain.size()).forEach(i -> chain.get(i).previous = chain.get(i - 1));
      chains.add(chain);
    }
    shared.addAll(join(run, bounded(room / 8), 0));
    if (!shared.isEmpty()) {
      chains.add(shared);
    }
    chains.forEach(
        chain ->
            IntStream.range(1, chain.size()).forEach(i -> chain.get(i - 1).next = chain.get(i)));
    return chains;
  }

  private static long bounded(long length) {
    return Math.max(LEAST, Math.min(MOST, length));
  }

  private static List<Span> join(List<ByteRange> ranges, long most, long maxGap) {
    List<Span> joined = new ArrayList<>();
    for (ByteRange range : ranges) {
      Span last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
      if (last != null && range.start() - last.end <= maxGap && range.end() - last.start <= most) {
        joined.set(
            joined.size() - 1, new Span(last.start, range.end(), last.wanted + range.length()));
      } else {
        joined.add(new Span(range.start(), range.end(), range.length()));
      }
    }
    return joined;
  }

  private static List<Span> split(ByteRange range, long most) {
    long count = (range.length() - 1) / most + 1;
    long step = (range.length() - 1) / count + 1;
    List<Span> pieces = new ArrayList<>();
    for (long start = range.start(); start < range.end(); start += step) {
      long end = Math.min(range.end(), start + step);
      pieces.add(new Span(start, end, end - start));
    }
    return pieces;
  }
}
