package dev.sheaf.promql.kernel;

import dev.sheaf.promql.syntax.PromqlErrors;

/** The times at which an expression is evaluated, in microseconds: one or more, a positive {@code interval} apart. */
public record Steps(long first, long interval, int count) {
    public static final int MAX_COUNT = 1_000_000;

    public static Steps at(long time) {
        return new Steps(time, 1, 1);
    }

    /** From {@code first} to at most {@code end}, but always {@code first}. */
    public static Steps between(long first, long end, long interval) {
        long count = Math.max(0, end - first) / interval + 1;
        if (count > MAX_COUNT) {
            throw PromqlErrors.tooLarge(MAX_COUNT + " steps, and it has " + count + ". Take a longer step");
        }
        return count == 1 ? at(first) : new Steps(first, interval, (int) count);
    }

    public long time(int step) {
        return first + step * interval;
    }

    public long last() {
        return time(count - 1);
    }
}
