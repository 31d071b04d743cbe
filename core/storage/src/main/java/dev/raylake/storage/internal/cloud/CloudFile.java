package dev.raylake.storage.internal.cloud;

import static java.util.Objects.requireNonNull;

import dev.raylake.storage.internal.ByteRange;
import dev.raylake.storage.internal.InputFile;
import dev.raylake.storage.internal.Location;
import dev.raylake.storage.internal.Transfer;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An open object. It fetches the ranges that are announced, or else those after a run of
 * consecutive reads, in the background. Any other read is one request.
 */
final class CloudFile implements InputFile {

  /** Makes one request, with its retries, for exactly this range. */
  interface Source {
    byte[] get(long position, int length) throws IOException;
  }

  private final Location location;
  private final long size;
  private final Source source;
  private final TransferMemory.Account memory;

  /** By their starts. They do not overlap. */
  private final NavigableMap<Long, Span> spans = new TreeMap<>();

  /** The spans that are needed soon, and for which no transfer has been free yet. */
  private final Deque<Span> waiting = new ArrayDeque<>();

  private boolean announced;

  /** The latest run of reads of which each began where the one before had ended. */
  private ByteRange run = new ByteRange(0, 0);

  CloudFile(Location location, long size, Source source, TransferMemory budget) {
    this.location = location;
    this.size = size;
    this.source = source;
    this.memory = budget.new Account();
  }

  /** Takes the bytes that came with the request that opened the object. */
  CloudFile holding(long position, byte[] bytes) {
    Span span = Span.kept(position, position + bytes.length);
    span.transfer = Transfer.of(bytes);
    memory.take(bytes.length);
    spans.put(position, span);
    return this;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void expect(List<ByteRange> ranges) {
    announced = true;
    if (!add(ranges, Span.MOST, memory.room())) {
      for (List<Span> chain : Span.chains(missing(ranges), memory.room())) {
        chain.forEach(span -> spans.put(span.start, span));
        waiting.add(chain.get(0));
      }
      startWaiting();
    }
  }

  @Override
  public boolean expectIfRoom(List<ByteRange> ranges) {
    // There is time for these, so fewer requests count for more than a quick answer.
    return add(ranges, 2 * Span.MOST, memory.spareRoom());
  }

  private boolean add(List<ByteRange> ranges, long spanBytes, long room) {
    List<Span> added = new ArrayList<>();
    List<ByteRange> missing = missing(ranges);
    // Ranges are not joined across a span that exists.
    for (int from = 0, to = 1; to <= missing.size(); to++) {
      if (to == missing.size()
          || !spans.subMap(missing.get(to - 1).end(), missing.get(to).start()).isEmpty()) {
        added.addAll(Span.covering(missing.subList(from, to), spanBytes));
        from = to;
      }
    }
    long needed = added.stream().mapToLong(Span::length).sum();
    if (needed > 0 && needed > room - waiting.stream().mapToLong(Span::length).sum()) {
      return false;
    }
    announced = true;
    added.forEach(span -> spans.put(span.start, span));
    waiting.addAll(added);
    startWaiting();
    return true;
  }

  /**
   * Returns, sorted and without overlaps, the parts of the ranges that are in the file and in no
   * span.
   */
  private List<ByteRange> missing(List<ByteRange> ranges) {
    List<ByteRange> missing = new ArrayList<>();
    long position = 0;
    for (ByteRange range :
        ranges.stream().sorted(Comparator.comparingLong(ByteRange::start)).toList()) {
      long end = Math.min(size, range.end());
      position = Math.max(position, range.start());
      while (position < end) {
        Span span = spanAt(position);
        long stop = span != null ? span.end : Math.min(end, nextSpanStart(position));
        if (span == null) {
          missing.add(new ByteRange(position, stop));
        }
        position = stop;
      }
    }
    return missing;
  }

  private @Nullable Span spanAt(long position) {
    Map.Entry<Long, Span> before = spans.floorEntry(position);
    return before != null && position < before.getValue().end ? before.getValue() : null;
  }

  private long nextSpanStart(long position) {
    return Objects.requireNonNullElse(spans.higherKey(position), size);
  }

  private void startWaiting() {
    while (!waiting.isEmpty()) {
      Span span = waiting.element();
      if (span.transfer == null) {
        span.transfer = Transfer.tryStart(() -> source.get(span.start, span.length()));
        if (span.transfer == null) {
          return;
        }
        memory.take(span.length());
      }
      waiting.remove();
    }
  }

  @Override
  public void readFully(long position, byte[] into, int offset, int length) throws IOException {
    long end = position + length;
    if (end > size) {
      throw new EOFException(location + " ends at byte " + size);
    }
    if (!announced) {
      followRun(position, end);
    }
    for (long at = position; at < end; ) {
      Span span = spanAt(at);
      int count = (int) (Math.min(end, span != null ? span.end : nextSpanStart(at)) - at);
      int to = offset + (int) (at - position);
      if (span == null) {
        System.arraycopy(source.get(at, count), 0, into, to, count);
      } else {
        System.arraycopy(bytesOf(span), (int) (at - span.start), into, to, count);
        span.served += count;
        if (span.served >= span.wanted) {
          drop(span);
        }
      }
      at += count;
    }
  }

  /**
   * Fetches as far ahead as the run is long, so that at most half of all fetched bytes are wasted.
   */
  private void followRun(long position, long end) {
    long before = position == run.end() ? run.length() : 0;
    run = new ByteRange(position - before, end);
    if (before >= Span.MOST / 4) {
      remove(
          spans.headMap(position).values().stream().filter(span -> span.end <= position).toList());
      long step = Math.min(before, Span.MOST);
      long from =
          spans.isEmpty() ? end : Math.max(end, requireNonNull(spans.lastEntry()).getValue().end);
      for (;
          from < Math.min(size, end + Math.min(before, 4 * Span.MOST))
              && step <= memory.spareRoom()
              && waiting.isEmpty();
          from += step) {
        Span span = Span.kept(from, Math.min(size, from + step));
        spans.put(from, span);
        waiting.add(span);
        startWaiting();
      }
    }
  }

  private byte[] bytesOf(Span span) throws IOException {
    if (span.served == 0) {
      if (span.previous != null) {
        drop(span.previous);
      }
      if (span.next != null && span.next.equals(spans.get(span.next.start))) {
        waiting.add(span.next);
      }
    }
    Transfer<byte[]> transfer = span.transfer;
    if (transfer == null) {
      waiting.remove(span);
      transfer = Transfer.start(() -> source.get(span.start, span.length()));
      span.transfer = transfer;
      memory.take(span.length());
    }
    startWaiting();
    return transfer.await();
  }

  /** Frees a span's bytes. A further read fetches them again. */
  private void drop(Span span) {
    Transfer<byte[]> transfer = span.transfer;
    if (transfer != null) {
      transfer.stopRetrying();
      transfer.settle();
      memory.giveBack(span.length());
    }
    span.transfer = null;
    span.served = 0;
  }

  private void remove(List<Span> gone) {
    gone.stream()
        .map(span -> span.transfer)
        .filter(Objects::nonNull)
        .forEach(Transfer::stopRetrying);
    for (Span span : gone) {
      drop(span);
      spans.remove(span.start);
    }
    waiting.removeIf(span -> !span.equals(spans.get(span.start)));
  }

  @Override
  public void forget(ByteRange range) {
    if (range.length() > 0) {
      remove(
          spans.subMap(range.start(), range.end()).values().stream()
              .filter(span -> span.end <= range.end())
              .toList());
    }
  }

  @Override
  public void close() {
    forget(new ByteRange(0, size));
  }
}
