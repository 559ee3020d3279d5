package dev.sheaf.database.mapping;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds records from rows, or from structs. A component takes the column of its name, or else the one that differs
 * only in case and underscores, so {@code unitPrice} reads {@code unit_price}. Other columns are ignored.
 */
public final class RecordReader<R> {
    private final Class<R> type;
    private final RecordShape shape;
    private final int[] columns;
    private final ValueReaders.Reader[] readers;

    public RecordReader(List<Field> fields, Class<R> type, TimeZone zone) {
        this.type = type;
        shape = RecordShape.of(type);
        List<RecordComponent> components = shape.components();
        columns = new int[components.size()];
        readers = new ValueReaders.Reader[components.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = columnOf(i, fields);
            readers[i] = ValueReaders.of(
                    fields.get(columns[i]).type(), components.get(i).getGenericType(), zone);
        }
    }

    private int columnOf(int component, List<Field> fields) {
        String name = shape.components().get(component).getName();
        int[] matches = matching(fields, name::equals);
        if (matches.length == 0) {
            matches = matching(fields, other -> other.replace("_", "").equalsIgnoreCase(name.replace("_", "")));
        }
        if (matches.length != 1) {
            throw new SheafException(
                    ErrorKind.NAME,
                    (matches.length == 0 ? "No column matches " : "Several columns match ") + shape.nameOf(component)
                            + " among " + fields.stream().map(Field::name).toList());
        }
        return matches[0];
    }

    private static int[] matching(List<Field> fields, Predicate<String> name) {
        return IntStream.range(0, fields.size())
                .filter(i -> name.test(fields.get(i).name()))
                .toArray();
    }

    /** {@code row} gives the value of a column. */
    public R read(IntFunction<Scalar> row) {
        @Nullable Object[] values = new Object[columns.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = component(i, row.apply(columns[i]));
        }
        return type.cast(shape.create(values));
    }

    private @Nullable Object component(int index, Scalar value) {
        Class<?> declared = shape.components().get(index).getType();
        try {
            if (value.isNull() && declared.isPrimitive()) {
                throw new SheafException(ErrorKind.DATA, "Cannot read NULL as " + declared);
            }
            return readers[index].read(value);
        } catch (SheafException e) {
            throw new SheafException(e.kind(), e.getMessage() + " for " + shape.nameOf(index), e);
        }
    }
}
