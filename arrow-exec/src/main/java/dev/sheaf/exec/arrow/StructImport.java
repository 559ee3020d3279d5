package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.StructVector;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;

/** Imports each field of a struct as a column. */
final class StructImport implements ColumnImport {

    private final List<ColumnImport> fields;
    private final BufferReader buffers;
    private final StructVector target;

    StructImport(
            Field struct, String column, DataType type, DictionaryProvider dictionaries, MemoryReservation memory) {

        fields = struct.getChildren().stream()
                .map(child -> ColumnImport.of(child, column, dictionaries, memory))
                .toList();
        buffers = new BufferReader(memory);
        target = (StructVector) FlatVector.allocate(type, 0, memory);
    }

    @Override
    public StructVector read(FieldVector source, Positions positions) {
        buffers.startWithNulls(source, positions, target);
        List<FieldVector> children = source.getChildrenFromFields();
        for (int field = 0; field < fields.size(); field++) {
            target.setField(field, fields.get(field).read(children.get(field), positions));
        }
        return target;
    }
}
