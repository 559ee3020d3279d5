package dev.sheaf.datasource.held;

import dev.sheaf.exec.column.ArrowLayout;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** One worker's reader of one column's chunks. It copies a batch of rows into arrays, where kernels can work on them. */
final class ChunkWindow {
    /** A selection of nested values is sparse if it has fewer than one position in this many. */
    private static final int SPARSE = 8;

    private static final int MAX_STRETCH_BYTES = 1 << 20;

    private final ArrowLayout layout;
    private final MemoryReservation memory;

    /** The rows of a plain chunk, or the entries of a dictionary. */
    private final FlatVector values;

    private @Nullable FlatVector oneRow;
    private int[] indices = {};
    private @Nullable DictionaryVector dictionary;

    /** A worker's windows may share one {@code layout}. */
    ChunkWindow(DataType type, ArrowLayout layout, MemoryReservation memory) {
        this.layout = layout;
        this.memory = memory;
        values = FlatVector.allocate(type, 0, memory);
    }

    /**
     * Position {@code p} is row {@code firstRow + p} of the chunk, at least for the selected positions, of which there is
     * one or more. The vector is valid until the next call, even if the chunk is freed.
     */
    Vector read(HeldChunk chunk, long firstRow, Selection rows) {
        DictionaryVector entries = dictionary(chunk);
        if (entries != null) {
            layout.readIndices(chunk.values.values(), chunk.values.width(), firstRow, rows, indices);
            return entries;
        }
        dictionary = null;
        values.ensureCapacity(Math.min(chunk.rows(), Batch.CAPACITY));
        if (values instanceof NestedVector) {
            readNested(chunk, firstRow, rows);
        } else {
            chunk.values.read(firstRow, rows, values, layout);
        }
        return values;
    }

    /** Reads the whole stretch, unless it is mostly unwanted or has long values that are. */
    private void readNested(HeldChunk chunk, long firstRow, Selection rows) {
        if (rows.isDense()
                || (rows.count() * SPARSE >= rows.end()
                        && chunk.textBytes() / chunk.rows() * rows.end() <= MAX_STRETCH_BYTES)) {
            chunk.values.readRange(firstRow, rows.end(), values, layout);
            return;
        }
        if (oneRow == null) {
            oneRow = FlatVector.allocate(chunk.type(), 1, memory);
        }
        values.reset();
        for (int i = 0; i < rows.count(); i++) {
            chunk.values.readRange(firstRow + rows.rows()[i], 1, oneRow, layout);
            values.copy(rows.rows()[i], oneRow, 0);
        }
    }

    /** The chunk's dictionary, without valid ids, or null if it has none. */
    @Nullable
    DictionaryVector dictionary(HeldChunk chunk) {
        HeldArray entries = chunk.dictionary;
        if (entries == null) {
            return null;
        }
        if (dictionary == null || dictionary.generation() != chunk.generation) {
            dictionary = null;
            indices = memory.grow(indices, Batch.CAPACITY);
            entries.readRange(0, entries.length(), values, layout);
            dictionary = new DictionaryVector(values, entries.length(), chunk.generation, indices);
        }
        return dictionary;
    }
}
