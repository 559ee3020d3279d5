package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Imports a dictionary-encoded vector. It copies the dictionary once, unless that dwarfs the vector. */
final class DictionaryImport implements ColumnImport {
    /** Above this many entries for each row, copying the whole dictionary costs more than fetching entries singly. */
    private static final int MAX_ENTRIES_PER_ROW = 32;

    private final FieldVector dictionary;
    private final int size;
    private final FixedImport indexes;
    private final ColumnImport values;
    private final MemoryReservation memory;
    private final FlatVector target;
    private final int[] ids;
    private int[] picks = {};

    /** Over the whole dictionary, and then a NULL if the vector has one. */
    private @Nullable DictionaryVector whole;

    DictionaryImport(
            Field field, String column, DataType type, DictionaryProvider dictionaries, MemoryReservation memory) {
        this.memory = memory;
        dictionary = ArrowTypes.dictionary(field, dictionaries).getVector();
        size = dictionary.getValueCount();
        indexes = new FixedImport(field, DataType.BIGINT, memory);
        values = ColumnImport.of(dictionary.getField(), column, dictionaries, memory);
        target = FlatVector.allocate(type, 0, memory);
        ids = memory.ints(Batch.CAPACITY);
    }

    /** As {@link #read} for at most a batch, which keeps its encoding. The caller may move the ids about. */
    DictionaryVector readEncoded(FieldVector source, Positions positions) {
        readIds(indexes.read(source, positions), positions.count());
        if (size / MAX_ENTRIES_PER_ROW > source.getValueCount()) {
            return fetchSingly(positions.count());
        }
        if (whole == null) {
            FlatVector entries = values.read(dictionary, Positions.range(0, size));
            boolean hasNulls = source.getNullCount() > 0;
            whole = new DictionaryVector(
                    hasNulls ? withNullAt(size, entries) : entries,
                    hasNulls ? size + 1 : size,
                    DictionaryVector.nextGeneration(),
                    ids);
        }
        return whole.withIds(ids);
    }

    @Override
    public FlatVector read(FieldVector source, Positions positions) {
        target.reset();
        for (int done = 0; done < positions.count(); done += Batch.CAPACITY) {
            int length = Math.min(Batch.CAPACITY, positions.count() - done);
            target.append(readEncoded(source, positions.slice(done, length)), Selection.first(length), done);
        }
        return target;
    }

    private void readIds(FixedVector stored, int count) {
        long[] indices = stored.values();
        for (int i = 0; i < count; i++) {
            ids[i] = stored.isNull(i) ? size : (int) Objects.checkIndex(indices[i], size);
        }
    }

    private DictionaryVector fetchSingly(int count) {
        picks = memory.grow(picks, count);
        int picked = 0;
        for (int i = 0; i < count; i++) {
            if (ids[i] == size) {
                ids[i] = count;
            } else {
                picks[picked] = ids[i];
                ids[i] = picked++;
            }
        }
        FlatVector entries = values.read(dictionary, Positions.picked(picks, picked));
        return DictionaryVector.view(picked < count ? withNullAt(count, entries) : entries, ids);
    }

    private static FlatVector withNullAt(int position, FlatVector entries) {
        entries.ensureCapacity(position + 1L);
        entries.setNull(position);
        return entries;
    }
}
