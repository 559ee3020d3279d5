package dev.sheaf.exec.eval;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects the rows of many disjoint ranges of one integer operand in one pass, with one lookup for each row.
 *
 * <p>The ranges' edges cut the keys into segments. A table has a slot for every {@code 2^shift} keys, which is no more than
 * the shortest segment has. So a key lies in the segment where its slot starts, or in the next:
 *
 * <pre>
 * key       9  10  11  12  13  14  15  16  17  18  19  20     for the ranges 10 to 14, and 15 to 19
 * segment   0   1   1   1   1   1   2   2   2   2   2   3
 * slot      0               1               2
 * </pre>
 */
public final class RangePartitioner {
    private static final int MAX_SLOTS = 1 << 13;

    /** Keeps the distance between any two edges within a long. */
    private static final int MAX_EDGE_BITS = Long.SIZE - 3;

    /** The key below the first edge, and the last edge. The keys beyond each lie in its segment. */
    private final long lowest;

    private final long highest;
    private final int shift;
    private final int[] segmentOfSlot;
    private final long[] lastKeyOfSegment;
    private final int[] segmentOfRange;
    private final int[][] rowsOfSegment;
    private final int[] counts;
    private final Selection[] rowsOfRange;
    private final Selection present = new Selection();

    private RangePartitioner(List<KeyRange> ranges, long[] edges, int shift, MemoryReservation memory) {
        this.shift = shift;
        lowest = edges[0] - 1;
        highest = edges[edges.length - 1];
        lastKeyOfSegment = new long[edges.length + 1];
        Arrays.setAll(lastKeyOfSegment, segment -> segment < edges.length ? edges[segment] - 1 : highest);
        segmentOfSlot = memory.ints((int) ((highest - lowest) >>> shift) + 1);
        Arrays.setAll(segmentOfSlot, slot -> segmentOf(lowest + ((long) slot << shift)));
        segmentOfRange = ranges.stream()
                .mapToInt(range ->
                        range.isBoundedBelow() ? segmentOf(range.lowest().longValue()) : 0)
                .toArray();
        counts = new int[lastKeyOfSegment.length];
        rowsOfSegment = new int[lastKeyOfSegment.length][];
        // The segments between the ranges write over each other.
        Arrays.fill(rowsOfSegment, new Selection().rows());
        rowsOfRange = new Selection[ranges.size()];
        for (int range = 0; range < rowsOfRange.length; range++) {
            rowsOfRange[range] = new Selection();
            rowsOfSegment[segmentOfRange[range]] = rowsOfRange[range].rows();
        }
    }

    /**
     * Null if the edges are too large or too unevenly spread for a small table.
     *
     * @param ranges two or more, not empty and disjoint, of an operand that compares as an integer
     */
    public static @Nullable RangePartitioner of(List<KeyRange> ranges, MemoryReservation memory) {
        List<BigInteger> exact =
                ranges.stream().flatMap(RangePartitioner::edgesOf).toList();
        if (exact.stream().anyMatch(edge -> edge.bitLength() > MAX_EDGE_BITS)) {
            return null;
        }
        long[] edges = exact.stream()
                .mapToLong(BigInteger::longValue)
                .sorted()
                .distinct()
                .toArray();
        long span = edges[edges.length - 1] - edges[0] + 1;
        long shortest = span;
        for (int i = 1; i < edges.length; i++) {
            shortest = Math.min(shortest, edges[i] - edges[i - 1]);
        }
        int shift = Long.numberOfTrailingZeros(Long.highestOneBit(shortest));
        return span >>> shift < MAX_SLOTS ? new RangePartitioner(ranges, edges, shift, memory) : null;
    }

    /** An edge is the first key of a segment. */
    private static Stream<BigInteger> edgesOf(KeyRange range) {
        return Stream.concat(
                range.isBoundedBelow() ? Stream.of(range.lowest()) : Stream.empty(),
                range.isBoundedAbove() ? Stream.of(range.highest().add(BigInteger.ONE)) : Stream.empty());
    }

    private int segmentOf(long key) {
        int found = Arrays.binarySearch(lastKeyOfSegment, key);
        return found >= 0 ? found : -found - 1;
    }

    /** Returns false, and selects nothing, if the vector is wide. */
    public boolean partition(Vector operand, Selection rows) {
        FixedVector base = (FixedVector) operand.base();
        if (base.isWide()) {
            return false;
        }
        Arrays.fill(counts, 0);
        Selection keyed = present.withoutNulls(rows, operand);
        scatter(base.values(), operand.ids(), keyed.rows(), keyed.count());
        return true;
    }

    private void scatter(long[] values, int[] ids, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            long key = Math.min(Math.max(values[ids[row]], lowest), highest);
            int segment = segmentOfSlot[(int) ((key - lowest) >>> shift)];
            segment += (int) ((lastKeyOfSegment[segment] - key) >>> 63);
            rowsOfSegment[segment][counts[segment]++] = row;
        }
    }

    /** The rows of the last {@link #partition} that lie in a range. Read-only, and valid until the next. */
    public Selection rowsOf(int range) {
        return rowsOfRange[range].setCount(counts[segmentOfRange[range]]);
    }
}
