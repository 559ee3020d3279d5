package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.cache.CachedColumns;
import dev.sheaf.datasource.held.HeldChunk;
import dev.sheaf.datasource.prune.RowGroupChoice;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.TextQuota;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanOutput;
import java.util.BitSet;
import java.util.List;

/** One worker's view of the row group that it is reading, as a series of lazy batches. */
final class RowGroupBatches implements RowGroupChoice.Rows, LazyBatch {
    private final List<Field> fields;
    private final RowGroupReader reader;
    private final CachedColumns columns;
    private final MemoryReservation memory;
    private final Selection space = new Selection();
    private Selection live = space;
    private long firstRow;
    private int size;

    RowGroupBatches(List<Field> fields, RowGroupReader reader, CachedColumns columns, MemoryReservation memory) {
        this.fields = fields;
        this.reader = reader;
        this.columns = columns;
        this.memory = memory;
    }

    @Override
    public long rowCount() {
        return reader.rowCount();
    }

    @Override
    public boolean emit(long from, long to, BitSet wanted, ScanOutput output) {
        int rowsPerBatch = rowsPerBatch(wanted);
        for (firstRow = from; firstRow < to; firstRow += size) {
            size = (int) Math.min(rowsPerBatch, to - firstRow);
            live = reader.liveRows(firstRow, size, space);
            if (!live.isEmpty() && !output.emit(this)) {
                return false;
            }
        }
        return true;
    }

    /** A batch that spans pages is copied from them, as is one from the cache, so long strings get smaller batches. */
    private int rowsPerBatch(BitSet wanted) {
        long bytes = wanted.stream()
                .filter(field -> fields.get(field).type().isBytes())
                .mapToLong(this::copiedBytes)
                .sum();
        return TextQuota.rowsPerBatch(bytes, rowCount(), memory);
    }

    private long copiedBytes(int field) {
        HeldChunk chunk = columns.chunk(field);
        return chunk != null ? chunk.copiedTextBytes() : reader.bytes(field);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Selection rows() {
        return live;
    }

    @Override
    public Vector decode(int field, Selection rows) {
        return columns.decode(field, firstRow, size, rows);
    }
}
