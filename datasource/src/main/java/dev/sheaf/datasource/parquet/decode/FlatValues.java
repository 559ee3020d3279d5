package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.StoredConversion;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;

/** Builds one column of a batch from pages that do not use a dictionary. */
final class FlatValues {
    private final StoredConversion conversion;
    private final FlatVector stored;
    private final FlatVector result;
    private final TextCheck text;

    FlatValues(LeafColumn column, MemoryReservation memory) {
        conversion = column.conversion();
        text = new TextCheck(column);
        result = FlatVector.allocate(column.type(), Batch.CAPACITY, memory);
        boolean isAlwaysDirect = conversion == StoredConversion.NONE && !column.storesBytes();
        stored = isAlwaysDirect ? result : column.allocateStored(Batch.CAPACITY, memory);
    }

    FlatVector vector() {
        return result;
    }

    /**
     * Sets the picked positions, the NULL ones included.
     *
     * @param isOnlyPage whether the whole batch comes from this page, so that strings can borrow it
     */
    void read(PageValues values, Picks picks, boolean isOnlyPage) {
        for (int i = 0; i < picks.nullCount; i++) {
            result.setNull(picks.nullPositions[i]);
        }
        if (picks.isEmpty()) {
            return;
        }
        if (conversion != StoredConversion.NONE) {
            values.read(picks, stored);
            conversion.apply(stored, picks.positions, picks.from, picks.to, result);
        } else if (!isOnlyPage && result instanceof BytesVector owner) {
            values.read(picks, stored);
            text.check(stored, picks);
            copyBytes((BytesVector) stored, picks, owner);
        } else {
            values.read(picks, result);
            text.check(result, picks);
        }
    }

    /** The views ascend within the page, so one copy takes them all. */
    private static void copyBytes(BytesVector views, Picks picks, BytesVector owner) {
        int[] starts = views.starts();
        int[] lengths = views.lengths();
        int first = picks.firstPosition();
        int last = picks.lastPosition();
        owner.set(first, views.data(), starts[first], starts[last] + lengths[last] - starts[first]);
        int shift = owner.starts()[first] - starts[first];
        for (int i = picks.from; i < picks.to; i++) {
            int position = picks.positions[i];
            owner.starts()[position] = starts[position] + shift;
            owner.lengths()[position] = lengths[position];
        }
    }
}
