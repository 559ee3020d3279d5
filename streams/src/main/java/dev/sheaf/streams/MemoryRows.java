package dev.sheaf.streams;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.Table;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The rows of a stream without a LOCATION. They are charged to the session until they are dropped. */
final class MemoryRows implements OwnRows {
    private Layout layout;
    private final MemoryReservation account;
    private final Map<Segment, List<TimedBatch>> awaited = new LinkedHashMap<>();
    private final BatchLog settled;
    private TimeSpan dropped = TimeSpan.EMPTY;
    private long expiredThrough = TumblingWindows.NEVER;

    /** Statements share a scan only if they get the same table. It is weak so as not to keep rows that have gone. */
    private WeakReference<TimedTable> lastSnapshot = new WeakReference<>(null);

    MemoryRows(Layout layout, MemoryBudget budget) {
        this.layout = layout;
        this.account = budget.reservation("Stream " + layout.name());
        this.settled = new BatchLog(layout, account);
    }

    @Override
    public Draft draft(Layout columns) {
        var log = new BatchLog(columns, account);
        return new Draft() {
            @Override
            public void write(Batch batch) {
                log.add(TimedBatch.copyOf(List.of(batch), columns, account));
            }

            @Override
            public boolean commit(Segment segment) {
                log.widen(layout);
                awaited.put(segment, log.takeAll());
                return true;
            }

            @Override
            public void close() {
                log.takeAll().forEach(TimedBatch::release);
            }
        };
    }

    @Override
    public Supplier<List<Table>> snapshot() {
        var all = new ArrayList<>(settled.batches());
        awaited.values().forEach(all::addAll);
        TimedTable table = lastSnapshot.get();
        if (table == null || !table.hasJust(layout, all, dropped)) {
            table = new TimedTable(layout, all, dropped);
            lastSnapshot = new WeakReference<>(table);
        }
        List<Table> tables = List.of(table);
        return () -> tables;
    }

    @Override
    public List<Table> tables(List<Segment> segments) {
        return List.of(new TimedTable(
                layout,
                segments.stream()
                        .flatMap(segment -> batchesOf(segment).stream())
                        .toList()));
    }

    @Override
    public List<Segment> segments() {
        List<TimedBatch> old = settled.takeAll();
        if (!old.isEmpty()) {
            var later = new LinkedHashMap<>(awaited);
            awaited.clear();
            awaited.put(new Segment(old.stream().map(TimedBatch::span).reduce(TimeSpan.EMPTY, TimeSpan::union)), old);
            awaited.putAll(later);
        }
        return List.copyOf(awaited.keySet());
    }

    @Override
    public TimeSpan dropped() {
        return dropped;
    }

    @Override
    public void settle(long dropThrough) {
        var done = new ArrayList<TimedBatch>(dropThrough == TumblingWindows.NEVER ? List.of() : settled.takeAll());
        awaited.forEach((segment, batches) -> done.addAll(segment.isAwaited() ? List.of() : batches));
        awaited.keySet().removeIf(segment -> !segment.isAwaited());
        for (TimedBatch batch : done) {
            TimeSpan span = batch.span();
            if (span.earliest() <= dropThrough) {
                dropped = dropped.union(new TimeSpan(span.earliest(), Math.min(span.latest(), dropThrough)));
            }
            settled.addAfter(dropThrough, batch);
        }
    }

    @Override
    public long expiredThrough() {
        return expiredThrough;
    }

    /** Frees rows up to this time. Some may stay for a while. */
    void expire(long through) {
        if (settled.batches().stream().anyMatch(batch -> batch.span().earliest() <= through)) {
            expiredThrough = Math.max(expiredThrough, through);
            settled.dropThrough(through);
        }
    }

    @Override
    public void widen(Layout next) {
        layout = next;
        settled.widen(next);
        awaited.replaceAll((_, batches) ->
                batches.stream().map(batch -> batch.widenedTo(next)).toList());
    }

    @Override
    public Collection<List<Segment>> grouped(List<Segment> segments) {
        return List.of(segments);
    }

    @Override
    public long rowCount(Segment segment) {
        return batchesOf(segment).stream().mapToLong(TimedBatch::count).sum();
    }

    private List<TimedBatch> batchesOf(Segment segment) {
        return Objects.requireNonNull(awaited.get(segment));
    }

    /**
     * Takes the rows at these positions out of awaited segments, or throws and changes nothing.
     *
     * @param survivors first sees every batch that the stream will then have
     */
    void delete(Map<Segment, BitSet> positions, Consumer<TimedBatch> survivors) {
        var next = new LinkedHashMap<>(awaited);
        var copies = new ArrayList<TimedBatch>();
        var replaced = new ArrayList<TimedBatch>();
        try {
            positions.forEach(
                    (segment, deleted) -> next.put(segment, without(deleted, batchesOf(segment), copies, replaced)));
            settled.batches().forEach(survivors);
            next.values().forEach(batches -> batches.forEach(survivors));
        } catch (RuntimeException e) {
            copies.forEach(TimedBatch::release);
            throw e;
        }
        awaited.putAll(next);
        replaced.forEach(TimedBatch::release);
    }

    private List<TimedBatch> without(
            BitSet deleted, List<TimedBatch> batches, List<TimedBatch> copies, List<TimedBatch> replaced) {
        var left = new ArrayList<TimedBatch>();
        var survivors = new Survivors(deleted);
        for (TimedBatch old : batches) {
            Batch rest = survivors.ofNext(old.batch());
            if (rest.count() == old.count()) {
                left.add(old);
                continue;
            }
            replaced.add(old);
            if (rest.count() > 0) {
                copies.add(TimedBatch.copyOf(List.of(rest), layout, account));
                left.add(copies.getLast());
            }
        }
        return left;
    }

    @Override
    public void release() {
        settled.takeAll().forEach(TimedBatch::release);
        awaited.values().forEach(batches -> batches.forEach(TimedBatch::release));
        awaited.clear();
    }
}
