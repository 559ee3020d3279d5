package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.util.Arrays;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** Expands a run-end-encoded vector. */
final class RunImport implements ColumnImport {
    private final RunEndEncodedVector source;
    private final ColumnImport values;
    private final FlatVector target;
    private final int[] ids;

    RunImport(
            RunEndEncodedVector source,
            String column,
            DataType type,
            DictionaryProvider dictionaries,
            MemoryReservation memory) {
        this.source = source;
        values = ColumnImport.of(source.getValuesVector(), column, dictionaries, memory);
        target = FlatVector.allocate(type, 0, memory);
        ids = memory.ints(Batch.CAPACITY);
    }

    @Override
    public FlatVector read(int from, int count) {
        target.reset();
        var ends = (BaseIntVector) source.getRunEndsVector();
        for (int done = 0; done < count; done += Batch.CAPACITY) {
            int length = Math.min(Batch.CAPACITY, count - done);
            int firstRun = source.getPhysicalIndex(from + done);
            int runs = 0;
            for (int row = 0; row < length; runs++) {
                int end = Math.clamp(ends.getValueAsLong(firstRun + runs) - from - done, row, length);
                Arrays.fill(ids, row, end, runs);
                row = end;
            }
            target.append(DictionaryVector.view(values.read(firstRun, runs), ids), Selection.first(length), done);
        }
        return target;
    }
}
