package dev.sheaf.datasource.memory;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.TextQuota;
import java.util.List;

/** What all the versions of a table have in common: the types of its columns, and where its memory comes from. */
record TableSpace(List<DataType> types, MemoryReservation account, Reclaimer reclaimer) {
    /** Larger row groups would scan no faster, and a change to one row encodes its whole row group again. */
    private static final int MAX_BATCHES_PER_GROUP = 16;

    /** The arrays in which a row group is gathered take at most about one part in this many of the budget. */
    private static final int STAGING_PARTS = 32;

    TableSpace holding(List<Field> fields) {
        return new TableSpace(fields.stream().map(Field::type).toList(), account, reclaimer);
    }

    int maxGroupRows() {
        long batchBytes = (long) Batch.CAPACITY * Long.BYTES * Math.max(types.size(), 1);
        return Batch.CAPACITY
                * Math.clamp(account.budgetLimit() / STAGING_PARTS / batchBytes, 1, MAX_BATCHES_PER_GROUP);
    }

    /** A row group ends with the batch that takes it past this. */
    long maxGroupText() {
        return TextQuota.bytesPerBatch(account);
    }
}
