package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** A sum for each group, which is NULL until the group gets a value. The rows passed in hold no NULL. */
sealed interface Sums permits ExactSums, FloatSums, IntervalSums {
    /** Sums of {@code type} that also add their rows to {@code counts}, if given. */
    static Sums of(DataType type, @Nullable Counts counts, MemoryReservation memory) {
        if (type.isFloating()) {
            return new FloatSums(counts, memory);
        }
        return type.kind() == TypeKind.INTERVAL ? new IntervalSums(counts, memory) : new ExactSums(counts, memory);
    }

    /** The type of a partial sum of {@code type}. */
    static DataType partialType(DataType type) {
        return type.comparesAsInteger() ? DataType.decimal(DataType.MAX_PRECISION, type.scale()) : type;
    }

    void ensureGroups(int count);

    void add(int[] groups, Vector input, Selection rows);

    void addUngrouped(Vector input, Selection rows);

    /** Adds partial sums, which do not count as rows. */
    void merge(int[] groups, Vector partials, Selection rows);

    void write(int[] groups, int count, FixedVector output);
}
