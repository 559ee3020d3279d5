package dev.sheaf.datasource.held;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ValueOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the {@link ZoneMap} of a chunk's rows, a block at a time. */
final class ZoneSurvey {
    /** A longer string is not kept as a bound. */
    private static final int MAX_BOUND_BYTES = 256;

    private final DataType type;
    private final FlatVector values;
    private final boolean isOrdered;
    private final List<Extent> blocks = new ArrayList<>();
    private int nullCount;

    /** What some rows hold. The ends are positions of {@link #values}, or -1 if all are NULL or NaN. */
    private final class Extent {
        int min = -1;
        int max = -1;
        boolean hasNull;
        boolean hasNan;

        void add(int position) {
            if (values.isNull(position)) {
                hasNull = true;
            } else if (type.isFloating() && Double.isNaN(((FixedVector) values).getDouble(position))) {
                hasNan = true;
            } else if (min < 0) {
                min = position;
                max = position;
            } else if (isOrdered && compare(position, min) < 0) {
                min = position;
            } else if (isOrdered && compare(position, max) > 0) {
                max = position;
            }
        }

        void add(Extent other) {
            hasNull |= other.hasNull;
            hasNan |= other.hasNan;
            if (other.min >= 0) {
                add(other.min);
                add(other.max);
            }
        }

        Bounds bounds() {
            var ranges = new ArrayList<Range>();
            if (min >= 0) {
                ranges.add(new Range(end(min), end(max)));
            }
            if (hasNan) {
                ranges.add(Range.nan(type));
            }
            return new Bounds(hasNull, List.copyOf(ranges));
        }
    }

    private ZoneSurvey(DataType type, FlatVector values) {
        this.type = type;
        this.values = values;
        // Equal intervals can differ, as a month does from 30 days, so one does not stand for the others.
        isOrdered = !type.isNested() && type.kind() != TypeKind.INTERVAL;
    }

    static ZoneMap ofValues(DataType type, FlatVector values, int rows) {
        var survey = new ZoneSurvey(type, values);
        for (int from = 0; from < rows; from += ZoneMap.BLOCK_ROWS) {
            survey.addValues(from, Math.min(from + ZoneMap.BLOCK_ROWS, rows));
        }
        return survey.finish();
    }

    static ZoneMap ofIndices(DataType type, FlatVector dictionary, long[] indices, int rows) {
        var survey = new ZoneSurvey(type, dictionary);
        var lastSeenBefore = new int[dictionary.capacity()];
        for (int from = 0; from < rows; from += ZoneMap.BLOCK_ROWS) {
            survey.addIndices(indices, from, Math.min(from + ZoneMap.BLOCK_ROWS, rows), lastSeenBefore);
        }
        return survey.finish();
    }

    private void addValues(int from, int to) {
        var block = new Extent();
        blocks.add(block);
        long[] integers = plainIntegers();
        if (integers != null) {
            findEnds(integers, from, to, block);
            return;
        }
        for (int row = from; row < to; row++) {
            nullCount += values.isNull(row) ? 1 : 0;
            block.add(row);
        }
    }

    private void addIndices(long[] indices, int from, int to, int[] lastSeenBefore) {
        var block = new Extent();
        blocks.add(block);
        long[] integers = plainIntegers();
        if (integers != null) {
            findEnds(integers, indices, from, to, block);
            return;
        }
        for (int row = from; row < to; row++) {
            int entry = (int) indices[row];
            nullCount += values.isNull(entry) ? 1 : 0;
            if (lastSeenBefore[entry] != to) {
                lastSeenBefore[entry] = to;
                block.add(entry);
            }
        }
    }

    /** The values, if none is NULL and they compare as longs. */
    private long @Nullable [] plainIntegers() {
        return values instanceof FixedVector fixed
                        && type.comparesAsInteger()
                        && !fixed.isWide()
                        && !fixed.mayHaveNulls()
                ? fixed.values()
                : null;
    }

    private static void findEnds(long[] integers, int from, int to, Extent block) {
        int min = from;
        int max = from;
        long least = integers[from];
        long greatest = least;
        for (int row = from; row < to; row++) {
            if (integers[row] < least) {
                least = integers[row];
                min = row;
            } else if (integers[row] > greatest) {
                greatest = integers[row];
                max = row;
            }
        }
        block.min = min;
        block.max = max;
    }

    private static void findEnds(long[] integers, long[] indices, int from, int to, Extent block) {
        block.min = (int) indices[from];
        block.max = block.min;
        for (int row = from; row < to; row++) {
            int entry = (int) indices[row];
            if (integers[entry] < integers[block.min]) {
                block.min = entry;
            } else if (integers[entry] > integers[block.max]) {
                block.max = entry;
            }
        }
    }

    private ZoneMap finish() {
        var whole = new Extent();
        blocks.forEach(whole::add);
        List<Bounds> byBlock = blocks.size() > 1 && blocksDiffer()
                ? blocks.stream().map(Extent::bounds).toList()
                : List.of();
        return new ZoneMap(whole.bounds(), nullCount, byBlock);
    }

    /** Whether some block has no value, or lies wholly above another. */
    private boolean blocksDiffer() {
        var minima = new Extent();
        var maxima = new Extent();
        for (Extent block : blocks) {
            if (block.min < 0) {
                return true;
            }
            minima.add(block.min);
            maxima.add(block.max);
        }
        return isOrdered && compare(minima.max, maxima.min) > 0;
    }

    private int compare(int left, int right) {
        return ValueOrder.compare(type, values, left, values, right);
    }

    private @Nullable Scalar end(int position) {
        boolean isLong = values instanceof BytesVector strings && strings.lengths()[position] > MAX_BOUND_BYTES;
        return isOrdered && !isLong ? values.get(position, type) : null;
    }
}
