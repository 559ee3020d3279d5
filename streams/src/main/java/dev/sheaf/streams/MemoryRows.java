package dev.sheaf.streams;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The rows of a stream without a LOCATION. They are charged to the session until they are dropped. */
final class MemoryRows implements RawRows {
    private final Layout layout;
    private final MemoryReservation account;
    private final Map<Segment, List<TimedBatch>> awaited = new LinkedHashMap<>();
    private final BatchLog settled;
    private TimeSpan dropped = TimeSpan.EMPTY;

    MemoryRows(Layout layout, MemoryBudget budget) {
        this.layout = layout;
        this.account = budget.reservation("Stream " + layout.name());
        this.settled = new BatchLog(layout, account);
    }

    @Override
    public Draft draft() {
        var log = new BatchLog(layout, account);
        return new Draft() {
            @Override
            public void write(Batch batch) {
                log.add(TimedBatch.copyOf(List.of(batch), layout, account));
            }

            @Override
            public void commit(Segment segment) {
                awaited.put(segment, log.takeAll());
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
        List<Table> tables = List.of(new TimedTable(layout, all, dropped));
        return () -> tables;
    }

    @Override
    public List<Table> tables(List<Segment> segments) {
        return List.of(new TimedTable(
                layout,
                segments.stream()
                        .flatMap(segment -> Objects.requireNonNull(awaited.get(segment)).stream())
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
    public void release() {
        settled.takeAll().forEach(TimedBatch::release);
        awaited.values().forEach(batches -> batches.forEach(TimedBatch::release));
        awaited.clear();
    }
}
