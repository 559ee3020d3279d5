package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;

/**
 * The values that one page gives to one batch: for {@code i} from {@code from} up to {@code to}, the page's value
 * number {@code indexes[i] + shift} goes to position {@code positions[i]}. A page stores no value for a NULL.
 *
 * <p>Say a page holds the rows {@code a, NULL, b, c} from position 10 of the batch, and 11 and 13 are selected. Then
 * value 2 goes to position 13, and the one NULL position is 11.
 */
final class Picks {
    /** Decoding a whole range costs about this many times less a value than picking values out of it. */
    private static final int RANGE_ADVANTAGE = 3;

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
    }

    /**
     * Picks the selected rows among NULLs.
     *
     * @param ranks for each position from the first selected to one past the last, the number of values that lie
     *     between the first selected position and it
     */
    void setRanked(int[] rows, int firstSelected, int endSelected, int[] ranks, int firstIndex) {
        int values = 0;
        int nulls = 0;
        for (int i = firstSelected; i < endSelected; i++) {
            int row = rows[i];
            int isPresent = ranks[row + 1] - ranks[row];
            ownIndexes[values] = ranks[row];
            ownPositions[values] = row;
            nullPositions[nulls] = row;
            values += isPresent;
            nulls += 1 - isPresent;
        }
        indexes = ownIndexes;
        positions = ownPositions;
        from = 0;
        to = values;
        shift = firstIndex;
        nullCount = nulls;
        isAligned = false;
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
