package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/** Imports a dictionary-encoded vector, and keeps the encoding unless the dictionary dwarfs the vector. */
final class DictionaryImport implements ColumnImport {
    /** Above this many entries for each row, copying the whole dictionary costs more than fetching entries singly. */
    private static final int MAX_ENTRIES_PER_ROW = 32;

    private final FixedImport indexes;
    private final ColumnImport values;
    private final int size;
    private final FlatVector target;
    private final int[] ids;
    private final long generation = DictionaryVector.nextGeneration();

    /** The whole dictionary and then a NULL, or null if entries are fetched singly. */
    private final @Nullable FlatVector entries;

    DictionaryImport(
            FieldVector source,
            String column,
            DataType type,
            DictionaryProvider dictionaries,
            MemoryReservation memory) {
        FieldVector dictionary =
                ArrowTypes.dictionary(source.getField(), dictionaries).getVector();
        indexes = new FixedImport(source, DataType.BIGINT, memory);
        values = ColumnImport.of(dictionary, column, dictionaries, memory);
        size = dictionary.getValueCount();
        target = FlatVector.allocate(type, 0, memory);
        ids = memory.ints(Batch.CAPACITY);
        entries = size / MAX_ENTRIES_PER_ROW > source.getValueCount() ? null : values.read(0, size);
        if (entries != null && source.getNullCount() > 0) {
            entries.ensureCapacity(size + 1L);
            entries.setNull(size);
        }
    }

    @Override
    public Vector readBatch(int from, int count) {
        if (entries == null) {
            return read(from, count);
        }
        readIds(from, count);
        boolean hasNullEntry = entries.capacity() > size && entries.isNull(size);
        return new DictionaryVector(entries, hasNullEntry ? size + 1 : size, generation, ids);
    }

    @Override
    public FlatVector read(int from, int count) {
        target.reset();
        target.ensureCapacity(count);
        for (int done = 0; done < count; done += Batch.CAPACITY) {
            int length = Math.min(Batch.CAPACITY, count - done);
            readIds(from + done, length);
            if (entries == null) {
                fetchSingly(done, length);
            } else {
                target.append(DictionaryVector.view(entries, ids), Selection.first(length), done);
            }
        }
        return target;
    }

    private void fetchSingly(int offset, int count) {
        Selection one = Selection.first(1);
        for (int i = 0; i < count; i++) {
            if (ids[i] == size) {
                target.setNull(offset + i);
            } else {
                target.append(values.read(ids[i], 1), one, offset + i);
            }
        }
    }

    private void readIds(int from, int count) {
        FixedVector stored = indexes.read(from, count);
        for (int i = 0; i < count; i++) {
            ids[i] = stored.isNull(i) ? size : (int) Objects.checkIndex(stored.values()[i], size);
        }
    }
}
