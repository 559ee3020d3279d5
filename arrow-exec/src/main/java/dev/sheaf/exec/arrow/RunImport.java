package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FlatVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;

/** Expands a run-end-encoded vector. */
final class RunImport implements ColumnImport {
    private final ColumnImport values;
    private final MemoryReservation memory;
    private int[] runs = {};

    RunImport(Field field, String column, DictionaryProvider dictionaries, MemoryReservation memory) {
        this.memory = memory;
        values = ColumnImport.of(field.getChildren().getLast(), column, dictionaries, memory);
    }

    @Override
    public FlatVector read(FieldVector source, Positions positions) {
        positions.requireBelow(source.getValueCount());
        var encoded = (RunEndEncodedVector) source;
        var ends = (BaseIntVector) encoded.getRunEndsVector();
        runs = memory.grow(runs, positions.count());
        // The run in hand holds at least the positions from start to end - 1.
        int run = 0;
        long start = 0;
        long end = 0;
        for (int i = 0; i < positions.count(); i++) {
            int position = positions.get(i);
            if (position < start || position >= end) {
                run = i > 0 && position == end ? run + 1 : encoded.getPhysicalIndex(position);
                start = position;
                end = ends.getValueAsLong(run);
                if (end <= position) {
                    throw new IllegalArgumentException("the ends of its runs do not ascend");
                }
            }
            runs[i] = run;
        }
        return values.read(encoded.getValuesVector(), Positions.picked(runs, positions.count()));
    }
}
