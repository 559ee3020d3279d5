package dev.sheaf.streams;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** The times from {@code earliest} to {@code latest}, both included, in the ticks of a stream's time column. */
record TimeSpan(long earliest, long latest) {
    static final TimeSpan EMPTY = new TimeSpan(Long.MAX_VALUE, Long.MIN_VALUE);

    /** The span of a column that has no NULL among {@code rows}. */
    static TimeSpan of(Vector times, Selection rows) {
        long[] values = Kernels.longs(times.base());
        int[] ids = times.ids();
        int[] live = rows.rows();
        long earliest = Long.MAX_VALUE;
        long latest = Long.MIN_VALUE;
        for (int i = 0; i < rows.count(); i++) {
            earliest = Math.min(earliest, values[ids[live[i]]]);
            latest = Math.max(latest, values[ids[live[i]]]);
        }
        return new TimeSpan(earliest, latest);
    }

    /** Those of {@code rows} whose time is at most {@code last}. */
    static Selection through(long last, Vector times, Selection rows) {
        long[] values = Kernels.longs(times.base());
        int[] ids = times.ids();
        var early = new Selection();
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            if (values[ids[rows.rows()[i]]] <= last) {
                early.rows()[count++] = rows.rows()[i];
            }
        }
        return early.setCount(count);
    }

    boolean isEmpty() {
        return earliest > latest;
    }

    TimeSpan union(TimeSpan other) {
        return new TimeSpan(Math.min(earliest, other.earliest), Math.max(latest, other.latest));
    }
}
