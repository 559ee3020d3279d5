package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.List;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/** Imports each field of a struct as a column, and then encodes them row by row. */
final class StructImport implements ColumnImport {
    private final StructVector source;
    private final DataType type;
    private final List<ColumnImport> fields;
    private final BufferReader buffers;
    private final NestedWriter writer;
    private final BytesVector target;

    StructImport(
            StructVector source,
            String column,
            DataType type,
            DictionaryProvider dictionaries,
            MemoryReservation memory) {
        this.source = source;
        this.type = type;
        fields = source.getChildrenFromFields().stream()
                .map(child -> ColumnImport.of(child, column, dictionaries, memory))
                .toList();
        buffers = new BufferReader(memory);
        writer = new NestedWriter(memory);
        target = new BytesVector(0, memory);
    }

    @Override
    public BytesVector read(int from, int count) {
        buffers.startWithNulls(source, from, count, target);
        FlatVector[] columns =
                fields.stream().map(field -> field.read(from, count)).toArray(FlatVector[]::new);
        for (int row = 0; row < count; row++) {
            if (!target.isNull(row)) {
                for (int field = 0; field < columns.length; field++) {
                    writer.addAt(columns[field], row, type.child(field));
                }
                writer.finish(target, row);
            }
        }
        return target;
    }
}
