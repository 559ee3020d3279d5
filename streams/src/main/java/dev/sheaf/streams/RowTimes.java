package dev.sheaf.streams;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;

/**
 * What one segment gives to its stream's time: the latest of its times that the clock has reached, and all those still
 * to come. It is filled, sorted, and then advanced. For one thread at a time.
 */
final class RowTimes {
    private final MemoryReservation memory;
    private long reached = TumblingWindows.NEVER;
    private long[] future = {};
    private int count;
    private int next;

    /** Takes {@code memory} over. */
    RowTimes(MemoryReservation memory) {
        this.memory = memory;
    }

    /** For rows whose latest time the clock has reached. */
    static RowTimes reaching(long latest) {
        var times = new RowTimes(MemoryReservation.unbudgeted());
        times.reached = latest;
        return times;
    }

    /** {@code span} is that of the rows, and {@code now} the clock's time. */
    void add(Vector times, Selection rows, TimeSpan span, long now) {
        if (span.latest() <= now) {
            reached = Math.max(reached, span.latest());
            return;
        }
        long[] values = Kernels.longs(times.base());
        int[] ids = times.ids();
        for (int i = 0; i < rows.count(); i++) {
            long time = values[ids[rows.rows()[i]]];
            if (time <= now) {
                reached = Math.max(reached, time);
            } else if (count == 0 || future[count - 1] != time) {
                append(time);
            }
        }
    }

    private void append(long time) {
        future = memory.grow(future, count + 1L);
        future[count++] = time;
    }

    void sort() {
        Arrays.sort(future, 0, count);
    }

    void advanceTo(long now) {
        while (hasFuture() && future[next] <= now) {
            reached = Math.max(reached, future[next++]);
        }
        if (!hasFuture()) {
            release();
        }
    }

    /** {@link TumblingWindows#NEVER} if the clock has reached none. */
    long reached() {
        return reached;
    }

    boolean hasFuture() {
        return next < count;
    }

    long nextFuture() {
        return future[next];
    }

    /** Forgets the times that are still to come. */
    void release() {
        future = new long[0];
        next = count;
        memory.close();
    }
}
