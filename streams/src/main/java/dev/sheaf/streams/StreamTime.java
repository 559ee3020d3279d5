package dev.sheaf.streams;

import java.time.InstantSource;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * A stream's time: the latest time of its rows that the clock has reached. A row of the future waits here, so that one
 * mistyped year neither closes nor expires the windows of the present. Thread-safe.
 */
final class StreamTime {
    private final Layout layout;
    private final InstantSource clock;
    private final Queue<RowTimes> waiting = new PriorityQueue<>(Comparator.comparingLong(RowTimes::nextFuture));
    private long watermark = TumblingWindows.NEVER;

    StreamTime(Layout layout, InstantSource clock) {
        this.layout = layout;
        this.clock = clock;
    }

    /** The clock's time, in ticks. */
    long now() {
        return layout.ticks(clock.instant());
    }

    /** Only {@link #reset} makes it go back. A clock that is set back does not. */
    synchronized long watermark() {
        long now = now();
        while (!waiting.isEmpty() && waiting.element().nextFuture() <= now) {
            RowTimes times = waiting.remove();
            times.advanceTo(now);
            add(times);
        }
        return watermark;
    }

    synchronized void add(RowTimes times) {
        watermark = Math.max(watermark, times.reached());
        if (times.hasFuture()) {
            waiting.add(times);
        }
    }

    /** Forgets all rows but the {@code remaining} ones. */
    synchronized void reset(Collection<RowTimes> remaining) {
        waiting.removeAll(new HashSet<>(remaining));
        waiting.forEach(RowTimes::release);
        waiting.clear();
        watermark = TumblingWindows.NEVER;
        remaining.forEach(this::add);
    }
}
