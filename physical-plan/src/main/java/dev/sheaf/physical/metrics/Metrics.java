package dev.sheaf.physical.metrics;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** The counters of one operator in one execution. Thread-safe. */
public final class Metrics {
    private final LongAdder rows = new LongAdder();
    private final LongAdder nanos = new LongAdder();
    private final Map<String, LongAdder> counters = new LinkedHashMap<>();

    /** The rows that the operator put out. */
    public LongAdder rows() {
        return rows;
    }

    /** The time that all workers together spent in the operator itself. */
    public LongAdder nanos() {
        return nanos;
    }

    /** A counter of the operator's own, such as {@code bytes_read}. They print in order of first use. */
    public synchronized LongAdder counter(String name) {
        return counters.computeIfAbsent(name, _ -> new LongAdder());
    }

    /** The value of a {@link #counter}, which is zero if the operator has none of that name. */
    public synchronized long total(String name) {
        LongAdder counter = counters.get(name);
        return counter == null ? 0 : counter.sum();
    }

    @Override
    public synchronized String toString() {
        var text = new StringBuilder(String.format(Locale.ROOT, "rows=%d, time=%.3fms", rows.sum(), nanos.sum() / 1e6));
        counters.forEach(
                (name, value) -> text.append(", ").append(name).append('=').append(value.sum()));
        return text.toString();
    }
}
