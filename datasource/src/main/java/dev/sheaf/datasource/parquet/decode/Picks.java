package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;

/**
 * The values that one page gives to one batch: for {@code i} from {@code from} up to {@code to}, the page's value
 * number {@code indexes[i] + shift} goes to position {@code positions[i]}. A page stores no value for a NULL.
 *
 * <p>Say a page holds the rows {@code a, NULL, b, c} from position 10 of the batch, and 11 and 13 are selected. Then
 * value 2 goes to position 13, and the one NULL position is 11.
 */
final class Picks {
    /** Decoding a whole range costs about this many times less a value than picking values out of it. */
    private static final int RANGE_ADVANTAGE = 5;

    private static final int[] IDENTITY = Selection.first(0).rows();

    int[] indexes;
    int[] positions;
    int shift;
    int from;
    int to;

    final int[] nullPositions;
    int nullCount;

    private final int[] ownIndexes;
    private final int[] ownPositions;
    private boolean isAligned;
    private boolean areConsecutive;

    Picks(MemoryReservation memory) {
        ownIndexes = memory.ints(Batch.CAPACITY);
        ownPositions = memory.ints(Batch.CAPACITY);
        nullPositions = memory.ints(Batch.CAPACITY);
        indexes = ownIndexes;
        positions = ownPositions;
    }

    /** Picks the selected rows where no NULL lies between them, so that position {@code p} gets {@code p + shift}. */
    void setAligned(int[] rows, int firstSelected, int endSelected, int indexShift) {
        indexes = rows;
        positions = rows;
        from = firstSelected;
        to = endSelected;
        shift = indexShift;
        nullCount = 0;
        isAligned = true;
        areConsecutive = false;
    }

    /** Picks the selected rows among NULLs. {@code presence} has those from the first selected one to the last. */
    void setAmongNulls(int[] rows, int firstSelected, int endSelected, Presence presence, int firstIndex) {
        int first = rows[firstSelected];
        int end = rows[endSelected - 1] + 1;
        positions = ownPositions;
        from = 0;
        shift = firstIndex;
        isAligned = false;
        areConsecutive = end - first == endSelected - firstSelected;
        if (areConsecutive) {
            indexes = IDENTITY;
            to = presence.list(true, first, end, ownPositions);
            nullCount = presence.list(false, first, end, nullPositions);
        } else {
            indexes = ownIndexes;
            to = rank(rows, firstSelected, endSelected, presence);
            nullCount = endSelected - firstSelected - to;
        }
    }

    private int rank(int[] rows, int firstSelected, int endSelected, Presence presence) {
        int values = 0;
        for (int i = firstSelected; i < endSelected; i++) {
            int row = rows[i];
            ownIndexes[values] = presence.valuesBefore(row);
            ownPositions[values] = row;
            nullPositions[i - firstSelected - values] = row;
            values += presence.at(row);
        }
        return values;
    }

    /** Whether it picks values that follow each other in the page, for positions with NULLs between them. */
    boolean areConsecutive() {
        return areConsecutive;
    }

    /** Moves consecutive numbers, which have been decoded to the positions from the first, to their own. */
    void spread(int[] numbers) {
        int first = firstPosition();
        for (int i = to - 1; i > 0; i--) {
            numbers[ownPositions[i]] = numbers[first + i];
        }
    }

    boolean isEmpty() {
        return from == to;
    }

    /** Whether the {@link #span} values from {@link #firstIndex} belong at the positions from the first. */
    boolean isAligned() {
        return isAligned;
    }

    /** Whether it is both right and faster to decode the whole span. */
    boolean isDense() {
        return isAligned && (to - from) * RANGE_ADVANTAGE >= span();
    }

    int firstIndex() {
        return indexes[from] + shift;
    }

    int firstPosition() {
        return positions[from];
    }

    int lastPosition() {
        return positions[to - 1];
    }

    int span() {
        return lastPosition() + 1 - firstPosition();
    }
}
