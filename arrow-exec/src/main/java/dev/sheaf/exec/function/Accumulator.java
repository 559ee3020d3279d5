package dev.sheaf.exec.function;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/**
 * The states of one aggregate for groups numbered from zero. One thread updates it. After the last update, any number
 * may write out disjoint groups at once.
 *
 * <p>Inputs come in any encoding, NULLs included. Outputs have been reset, and have a batch's capacity.
 */
public interface Accumulator {
    /** Shows one call's accumulator as another's, which only writes out and keeps no state of its own. */
    @FunctionalInterface
    interface View {
        Accumulator of(Accumulator kept, MemoryReservation memory);
    }

    /** Makes groups 0 to {@code count - 1} exist. New ones have seen no row. */
    void ensureGroups(int count);

    /** Adds each row {@code r} to group {@code groups[r]}. */
    void add(int[] groups, Vector[] arguments, Selection rows);

    /** Adds every row to group 0. */
    void addUngrouped(Vector[] arguments, Selection rows);

    /** Merges the partial state in each row {@code r} into group {@code groups[r]}. */
    void merge(int[] groups, Vector[] states, Selection rows);

    /** Writes the partial state of {@code groups[i]} to position {@code i}, for {@code i < count}. */
    void writeStates(int[] groups, int count, FlatVector[] states);

    /** Writes the result of {@code groups[i]} to position {@code i}, for {@code i < count}. */
    void writeResults(int[] groups, int count, FlatVector results);
}
