package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;

/** The two levels of each entry that was last read from a leaf below a list, a struct or a map, by its position. */
final class EntryLevels {
    final int[] definitions;
    final int[] repetitions;

    EntryLevels(MemoryReservation memory) {
        definitions = memory.ints(Batch.CAPACITY);
        repetitions = memory.ints(Batch.CAPACITY);
    }
}
