package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;

/** Imports each field of a struct as a column, and then encodes them row by row. */
final class StructImport implements ColumnImport {
    private final DataType type;
    private final List<ColumnImport> fields;
    private final BufferReader buffers;
    private final NestedWriter writer;
    private final BytesVector target;

    StructImport(
            Field struct, String column, DataType type, DictionaryProvider dictionaries, MemoryReservation memory) {
        this.type = type;
        fields = struct.getChildren().stream()
                .map(child -> ColumnImport.of(child, column, dictionaries, memory))
                .toList();
        buffers = new BufferReader(memory);
        writer = new NestedWriter(memory);
        target = new BytesVector(0, memory);
    }

    @Override
    public BytesVector read(FieldVector source, Positions positions) {
        buffers.startWithNulls(source, positions, target);
        List<FieldVector> children = source.getChildrenFromFields();
        var columns = new FlatVector[fields.size()];
        Arrays.setAll(columns, field -> fields.get(field).read(children.get(field), positions));
        for (int row = 0; row < positions.count(); row++) {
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
