package dev.sheaf.datasource.parquet.write;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/**
 * One field of a file, as the tree of its leaves. Lists and maps have the standard three levels, and everything but a
 * map's key is optional. Where a value is NULL or empty, each leaf below it gets one entry without a value.
 */
final class ShreddedColumn {
    private final Field field;
    private final Repetition repetition;
    /** The levels at which the field has a value. */
    private final int definitionLevel;

    private final int repetitionLevel;
    private final List<ShreddedColumn> children = new ArrayList<>();
    private final int firstLeaf;
    private final List<StoredColumn> leaves;
    private final NestedReader elements = new NestedReader();
    private final NestedReader entry = new NestedReader();
    /** Holds an element on its way to a leaf. */
    private final FlatVector scratch;

    /** A top-level field, whose leaves' writers start at {@code firstLeaf}. */
    ShreddedColumn(Field field, int firstLeaf) {
        this(field, Repetition.OPTIONAL, 0, 0, firstLeaf);
    }

    private ShreddedColumn(Field field, Repetition repetition, int parentLevel, int repetitionLevel, int firstLeaf) {
        this.field = field;
        this.repetition = repetition;
        this.definitionLevel = parentLevel + (repetition == Repetition.OPTIONAL ? 1 : 0);
        this.repetitionLevel = repetitionLevel;
        this.firstLeaf = firstLeaf;
        TypeKind kind = field.type().kind();
        int step = kind == TypeKind.STRUCT ? 0 : 1;
        leaves = new ArrayList<>(field.type().isNested() ? List.of() : List.of(new StoredColumn(field, repetition)));
        for (Field child : field.type().children()) {
            Repetition ofChild = kind == TypeKind.MAP && children.isEmpty() ? Repetition.REQUIRED : Repetition.OPTIONAL;
            children.add(new ShreddedColumn(
                    child, ofChild, definitionLevel + step, repetitionLevel + step, firstLeaf + leaves.size()));
            leaves.addAll(children.getLast().leaves);
        }
        scratch = FlatVector.allocate(field.type(), 1, MemoryReservation.unbudgeted());
    }

    List<StoredColumn> leaves() {
        return leaves;
    }

    Type type() {
        Type[] parts = children.stream().map(ShreddedColumn::type).toArray(Type[]::new);
        return switch (field.type().kind()) {
            case STRUCT -> Types.buildGroup(repetition).addFields(parts).named(field.name());
            case LIST -> repeating(LogicalTypeAnnotation.listType(), "list", parts);
            case MAP -> repeating(LogicalTypeAnnotation.mapType(), "key_value", parts);
            default -> leaves.getFirst().type();
        };
    }

    private Type repeating(LogicalTypeAnnotation annotation, String middleName, Type[] parts) {
        return Types.buildGroup(repetition)
                .as(annotation)
                .addField(Types.repeatedGroup().addFields(parts).named(middleName))
                .named(field.name());
    }

    /** Writes one row of a top-level field. */
    void write(Vector vector, int row, ColumnWriter[] writers) {
        int position = vector.ids()[row];
        if (vector.isNull(row)) {
            writeAbsent(0, 0, writers);
        } else if (children.isEmpty()) {
            leaves.getFirst().write(vector.base(), position, 0, definitionLevel, writers[firstLeaf]);
        } else {
            ((BytesVector) vector.base()).elements(position, elements);
            writeChildren(0, writers);
        }
    }

    /** {@code level} is the repetition level of the first entry that the element gives to each leaf. */
    private void writeElement(NestedReader element, int level, ColumnWriter[] writers) {
        if (element.isNull() && repetition == Repetition.REQUIRED) {
            throw new SheafException(ErrorKind.DATA, "Parquet cannot store a map with a NULL key");
        } else if (element.isNull()) {
            writeAbsent(level, definitionLevel - 1, writers);
        } else if (children.isEmpty()) {
            scratch.reset();
            scratch.set(0, element);
            leaves.getFirst().write(scratch, 0, level, definitionLevel, writers[firstLeaf]);
        } else {
            elements.openChildren(element);
            writeChildren(level, writers);
        }
    }

    private void writeChildren(int firstLevel, ColumnWriter[] writers) {
        TypeKind kind = field.type().kind();
        if (kind == TypeKind.STRUCT) {
            writeFields(elements, firstLevel, writers);
            return;
        }
        if (!elements.hasNext()) {
            writeAbsent(firstLevel, definitionLevel, writers);
        }
        for (int level = firstLevel; elements.next(); level = repetitionLevel + 1) {
            if (kind == TypeKind.MAP) {
                writeFields(entry.openChildren(elements), level, writers);
            } else {
                children.getFirst().writeElement(elements, level, writers);
            }
        }
    }

    private void writeFields(NestedReader fields, int level, ColumnWriter[] writers) {
        for (int child = 0; fields.next(); child++) {
            children.get(child).writeElement(fields, level, writers);
        }
    }

    private void writeAbsent(int level, int definedTo, ColumnWriter[] writers) {
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            writers[firstLeaf + leaf].writeNull(level, definedTo);
        }
    }
}
