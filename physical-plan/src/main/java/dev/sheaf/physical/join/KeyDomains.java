package dev.sheaf.physical.join;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.hash.BloomFilter;
import dev.sheaf.exec.hash.JoinIndex;
import dev.sheaf.exec.hash.KeyBitmap;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.ValueOrder;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.dynamic.Domain;
import dev.sheaf.physical.dynamic.KeySet;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Summarizes a build side's key column as a dynamic filter: its bounds, and a bitmap or else a bloom filter. */
final class KeyDomains {
    private static final int FEW = 32;

    private KeyDomains() {}

    /** {@code known} is the bitmap of the keys, if the join's index already has it. */
    static Domain of(JoinIndex.Key key, int rows, @Nullable KeyBitmap known, MemoryReservation memory) {
        FlatVector column = key.column();
        boolean nulls = key.nullsMatch() && column.mayHaveNulls();
        List<Scalar> few = IntStream.range(0, rows <= FEW ? rows : 0)
                .mapToObj(row -> column.get(row, key.type()))
                .filter(value -> !value.isNull())
                .distinct()
                .toList();
        KeyBitmap bitmap = known != null ? known : KeyBitmap.of(column, key.type(), rows, memory);
        if (bitmap != null) {
            return between(
                    Scalar.ofLong(key.type(), bitmap.min()),
                    Scalar.ofLong(key.type(), bitmap.max()),
                    nulls,
                    new Exact(bitmap, few));
        }
        int least = extreme(key, rows, -1);
        if (least < 0) {
            return nulls ? Domain.ONLY_NULL : Domain.NONE;
        }
        var keys = new Approximate(BloomFilter.of(column, key.type(), rows, memory), few);
        return between(column.get(least, key.type()), column.get(extreme(key, rows, 1), key.type()), nulls, keys);
    }

    /** The values {@code v} for which {@code key comparison v} is true in some row. */
    static Domain meeting(JoinIndex.Key key, Comparison comparison, int rows, MemoryReservation memory) {
        if (comparison == Comparison.EQUAL) {
            return of(key, rows, null, memory);
        }
        boolean keyIsLess = comparison.holds(-1);
        int row = extreme(key, rows, keyIsLess ? -1 : 1);
        if (row < 0) {
            return Domain.NONE;
        }
        Scalar limit = key.column().get(row, key.type());
        return keyIsLess
                ? Domain.above(limit, comparison.holds(0), false)
                : Domain.below(limit, comparison.holds(0), false);
    }

    private static Domain between(Scalar min, Scalar max, boolean nulls, @Nullable KeySet keys) {
        return new Domain(nulls, true, new Domain.Bound(min, true), new Domain.Bound(max, true), keys);
    }

    /** The row of the least value if {@code sign} is -1, and of the greatest if 1; or -1 if all are NULL. */
    private static int extreme(JoinIndex.Key key, int rows, int sign) {
        FlatVector column = key.column();
        int best = -1;
        for (int row = 0; row < rows; row++) {
            if (!column.isNull(row)
                    && (best < 0
                            || Integer.signum(ValueOrder.compare(key.type(), column, row, column, best)) == sign)) {
                best = row;
            }
        }
        return best;
    }

    /** Summarizes a key column that comes in batches, as that of a join that spilled does. */
    static final class Summary {
        /** The bloom filter is left out unless this many of it would fit the memory that is left. */
        private static final int BLOOM_FILTERS_TO_FIT = 8;

        private final JoinKey key;
        private final @Nullable BloomFilter bloom;
        private final NavigableSet<Scalar> extremes = new TreeSet<>();
        private boolean hasNulls;

        Summary(JoinKey key, long rows, MemoryReservation memory) {
            this.key = key;
            boolean fits = rows <= Integer.MAX_VALUE
                    && BloomFilter.bytesFor(rows) * BLOOM_FILTERS_TO_FIT <= memory.budgetLeft();
            this.bloom = fits ? BloomFilter.sizedFor(key.build().type(), rows, memory) : null;
        }

        /** Takes build rows in flat columns, with a dense selection. */
        void add(Batch batch) {
            var values = new JoinIndex.Key(
                    batch.column(key.build().index()).base(), key.build().type(), key.nullsMatch());
            hasNulls |= values.column().mayHaveNulls();
            if (bloom != null) {
                bloom.add(values.column(), batch.count());
            }
            int least = extreme(values, batch.count(), -1);
            if (least >= 0) {
                extremes.add(values.column().get(least, values.type()));
                extremes.add(values.column().get(extreme(values, batch.count(), 1), values.type()));
                extremes.subSet(extremes.first(), false, extremes.last(), false).clear();
            }
        }

        Domain domain() {
            boolean nulls = key.nullsMatch() && hasNulls;
            if (extremes.isEmpty()) {
                return nulls ? Domain.ONLY_NULL : Domain.NONE;
            }
            return between(
                    extremes.first(), extremes.last(), nulls, bloom == null ? null : new Approximate(bloom, List.of()));
        }
    }

    private record Exact(KeyBitmap bitmap, List<Scalar> few) implements KeySet {
        @Override
        public boolean mayContainAny(Scalar min, Scalar max) {
            return bitmap.containsAny(
                    min.isNarrow() ? min.low() : Long.MIN_VALUE, max.isNarrow() ? max.low() : Long.MAX_VALUE);
        }

        @Override
        public void select(Vector values, Selection rows, Selection kept) {
            bitmap.select(values, rows, kept);
        }

        @Override
        public String toString() {
            return "bitmap";
        }
    }

    private record Approximate(BloomFilter bloom, List<Scalar> few) implements KeySet {
        @Override
        public boolean mayContainAny(Scalar min, Scalar max) {
            return few.isEmpty() || few.stream().anyMatch(key -> key.compareTo(min) >= 0 && key.compareTo(max) <= 0);
        }

        @Override
        public void select(Vector values, Selection rows, Selection kept) {
            bloom.select(values, rows, kept);
        }

        @Override
        public String toString() {
            return "bloom filter";
        }
    }
}
