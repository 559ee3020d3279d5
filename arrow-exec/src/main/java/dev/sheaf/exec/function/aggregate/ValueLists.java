package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.RankedAggregate;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/**
 * An unordered list of values for each group.
 *
 * <p>An encoded list is its values end to end, big-endian: a 64-bit word if the type always fits one, two words for any
 * other fixed-width type, and for a string a 32-bit length and then the bytes.
 */
sealed interface ValueLists permits WordLists, LinkedValues {
    static ValueLists of(DataType type, MemoryReservation memory) {
        return NarrowExtremes.supports(type) ? new WordLists(type, memory) : new LinkedValues(type, memory);
    }

    void ensureGroups(int count);

    int size(int group);

    /** The rows hold no NULL. */
    void add(int[] groups, Vector input, Selection rows);

    void encode(int group, BytesVector output, int position);

    void addEncoded(int group, BytesVector input, int position);

    /** What {@code picker} makes of a list that is not empty. It may reorder the list. */
    Scalar pick(int group, RankedAggregate.Picker picker);
}
