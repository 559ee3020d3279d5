package dev.sheaf.datasource.parquet.write;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.StructVector;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/**
 * One field of a file, as the tree of its leaves. Lists and maps have the standard three levels, and a map's key is
 * required. Where a value is NULL or empty, each leaf below it gets one entry without a value.
 */
final class ShreddedColumn {
    private final FileField stored;
    private final Field field;
    /** The levels at which the field has a value. */
    private final int definitionLevel;

    private final int repetitionLevel;
    private final List<ShreddedColumn> children = new ArrayList<>();
    private final List<LeafEntries> leaves = new ArrayList<>();

    private final Selection present = new Selection();

    /** A top-level field. */
    ShreddedColumn(FileField stored, MemoryReservation memory) {
        this(stored, 0, 0, memory);
    }

    private ShreddedColumn(FileField stored, int parentLevel, int repetitionLevel, MemoryReservation memory) {
        this.stored = stored;
        this.field = stored.field();
        this.definitionLevel = parentLevel + (stored.isRequired() ? 0 : 1);
        this.repetitionLevel = repetitionLevel;
        TypeKind kind = field.type().kind();
        int step = kind == TypeKind.STRUCT ? 0 : 1;
        if (!field.type().isNested()) {
            leaves.add(new LeafEntries(new StoredColumn(stored), definitionLevel, memory));
        }
        for (FileField child : stored.children()) {
            boolean isKey = kind == TypeKind.MAP && children.isEmpty();
            children.add(new ShreddedColumn(
                    isKey ? child.required() : child, definitionLevel + step, repetitionLevel + step, memory));
            leaves.addAll(children.getLast().leaves);
        }
    }

    List<LeafEntries> leaves() {
        return leaves;
    }

    Type type() {
        Type[] parts = children.stream().map(ShreddedColumn::type).toArray(Type[]::new);
        Type type = switch (field.type().kind()) {
            case STRUCT ->
                Types.buildGroup(stored.repetition()).addFields(parts).named(field.name());
            case LIST -> repeating(LogicalTypeAnnotation.listType(), "list", parts);
            case MAP -> repeating(LogicalTypeAnnotation.mapType(), "key_value", parts);
            default -> leaves.getFirst().column().type();
        };
        Integer id = stored.id();
        return id == null ? type : type.withId(id);
    }

    private Type repeating(LogicalTypeAnnotation annotation, String middleName, Type[] parts) {
        return Types.buildGroup(stored.repetition())
                .as(annotation)
                .addField(Types.repeatedGroup().addFields(parts).named(middleName))
                .named(field.name());
    }

    /** Adds rows of a top-level field to its leaves. */
    void add(Vector vector, Selection rows) {
        Selection known = present.withoutNulls(rows, vector);
        if (stored.isRequired() && known.count() < rows.count()) {
            throw nullInRequired();
        }
        if (children.isEmpty()) {
            leaves.getFirst().addRows(vector, rows, known);
            return;
        }
        for (int i = 0; i < rows.count(); i++) {
            addValue(vector.base(), vector.ids()[rows.rows()[i]], 0);
        }
    }

    private SheafException nullInRequired() {
        return field.name().equals("key") && repetitionLevel > 0
                ? new SheafException(ErrorKind.DATA, "Parquet cannot store a map with a NULL key")
                : new SheafException(SqlState.NOT_NULL_VIOLATION, "The field " + field.name() + " cannot be NULL");
    }

    /** {@code level} is the repetition level of the first entry that the value gives to each leaf. */
    private void addValue(FlatVector values, int position, int level) {
        if (values.isNull(position) && stored.isRequired()) {
            throw nullInRequired();
        } else if (values.isNull(position)) {
            addAbsent(level, definitionLevel - 1);
        } else if (children.isEmpty()) {
            leaves.getFirst().addValue(values, position, level);
        } else if (values instanceof ListVector lists) {
            addElements(lists, position, level);
        } else {
            addFields((StructVector) values, position, level);
        }
    }

    private void addElements(ListVector lists, int position, int firstLevel) {
        if (lists.lengths()[position] == 0) {
            addAbsent(firstLevel, definitionLevel);
        }
        int level = firstLevel;
        for (int at = lists.starts()[position]; at < lists.end(position); at++) {
            if (field.type().kind() == TypeKind.MAP) {
                addFields((StructVector) lists.elements(), at, level);
            } else {
                children.getFirst().addValue(lists.elements(), at, level);
            }
            level = repetitionLevel + 1;
        }
    }

    private void addFields(StructVector structs, int position, int level) {
        for (int child = 0; child < structs.width(); child++) {
            children.get(child).addValue(structs.field(child), position, level);
        }
    }

    private void addAbsent(int level, int definedTo) {
        leaves.forEach(leaf -> leaf.addLevels(level, definedTo));
    }
}
