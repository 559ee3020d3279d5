package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.TextQuota;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A compiled expression that runs on as many rows at a time as keep its strings within the {@link TextQuota}.
 *
 * <p>Nobody knows beforehand how long the results of {@code repeat(s, n)} are. So it tries the whole batch, which costs
 * ordinary rows nothing. When a vector outgrows the quota, it compiles the expression afresh, because a kernel was cut
 * short, and tries a quarter of the rows.
 */
final class Sliced<T> {
    private static final int SHRINK_FACTOR = 4;

    /** The long values may have passed, so after this many slices it tries twice the rows. */
    private static final int SLICES_BEFORE_GROWTH = 32;

    private final MemoryReservation memory;
    private final Function<ValueCompiler, T> compilation;
    private final TextQuota quota;
    private final Selection slice = new Selection();
    private T compiled;

    /** A dictionary's entries are computed all at once, however few the rows, so the first excess ends that. */
    private boolean cachesEntries = true;

    private int rowsPerSlice = Batch.CAPACITY;
    private int slices;

    Sliced(MemoryReservation memory, Function<ValueCompiler, T> compilation) {
        this.memory = memory.child();
        this.compilation = compilation;
        this.quota = new TextQuota(memory);
        this.compiled = compile();
    }

    /** Whether some part of {@code expression} computes strings or nested values. */
    static boolean makesText(BoundExpr expression) {
        return expression instanceof BoundExpr.Call call
                && (call.type().isBytes() || call.arguments().stream().anyMatch(Sliced::makesText));
    }

    private T compile() {
        return compilation.apply(new ValueCompiler(new Workspace(memory, Batch.CAPACITY, quota), cachesEntries));
    }

    /** Gives {@code consumer} each slice's result in order, until it returns false. Returns whether it took them all. */
    <R> boolean forEach(Selection rows, BiFunction<T, Selection, R> compute, BiPredicate<R, Selection> consumer) {
        for (int from = 0; from < rows.count(); ) {
            int count = Math.min(rowsPerSlice, rows.count() - from);
            Selection part = count == rows.count() ? rows : slice.setSlice(rows, from, count);
            R result = attempt(part, compute);
            if (result != null) {
                if (!consumer.test(result, part)) {
                    return false;
                }
                from += count;
            }
        }
        return true;
    }

    private <R> @Nullable R attempt(Selection rows, BiFunction<T, Selection, R> compute) {
        quota.enforce(rows.count() > 1 || cachesEntries);
        try {
            R result = compute.apply(compiled, rows);
            if (rowsPerSlice < Batch.CAPACITY && ++slices % SLICES_BEFORE_GROWTH == 0) {
                rowsPerSlice *= 2;
            }
            return result;
        } catch (TextQuota.Exceeded _) {
            rowsPerSlice = Math.ceilDiv(rows.count(), SHRINK_FACTOR);
            cachesEntries = false;
            memory.close();
            compiled = compile();
            return null;
        }
    }
}
