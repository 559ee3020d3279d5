package dev.sheaf.exec.arrow;

import dev.sheaf.exec.vector.Selection;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values of an Arrow vector that one read takes: a range, or single ones in any order. */
final class Positions {
    private final int from;
    private final int count;
    private final int @Nullable [] picks;

    private Positions(int from, int count, int @Nullable [] picks) {
        this.from = from;
        this.count = count;
        this.picks = picks;
    }

    static Positions range(int from, int count) {
        return new Positions(from, count, null);
    }

    static Positions picked(int[] picks, int count) {
        return new Positions(0, count, picks);
    }

    /** The live rows of a batch that starts at {@code from}. */
    static Positions selected(int from, Selection rows) {
        return new Positions(from, rows.count(), rows.isDense() ? null : rows.rows());
    }

    int count() {
        return count;
    }

    boolean isRange() {
        return picks == null;
    }

    int get(int i) {
        return from + (picks == null ? i : picks[i]);
    }

    /** {@code length} of these, from the one at {@code start}. */
    Positions slice(int start, int length) {
        return picks == null
                ? range(from + start, length)
                : new Positions(from, length, Arrays.copyOfRange(picks, start, start + length));
    }

    /** The position after each of these. */
    Positions successors() {
        return new Positions(from + 1, count, picks);
    }

    void requireBelow(int end) {
        if (picks == null) {
            Objects.checkFromIndexSize(from, count, end);
            return;
        }
        for (int i = 0; i < count; i++) {
            Objects.checkIndex(from + picks[i], end);
        }
    }
}
