package dev.sheaf;

import dev.sheaf.database.result.BatchRow;
import dev.sheaf.database.result.JavaValues;
import dev.sheaf.exec.time.TimeZone;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One row of a result. Immutable, and still valid after its result is closed. Columns count from zero, and their names
 * match in any case.
 */
public final class Row {
    private final BatchRow row;
    private final TimeZone zone;

    Row(BatchRow row, TimeZone zone) {
        this.zone = zone;
        this.row = row;
    }

    public int size() {
        return row.fields().size();
    }

    /** The value as the Java class of its type, which {@code docs/reference/api.md} tabulates, or null for NULL. */
    public @Nullable Object get(int column) {
        return JavaValues.natural(row.get(column));
    }

    public @Nullable Object get(String column) {
        return get(row.indexOf(column));
    }

    /** The value as {@code type}, or null for NULL. A value that {@code type} cannot hold is an error. */
    public <T> @Nullable T get(int column, Class<T> type) {
        return JavaValues.convert(row.get(column), type, zone);
    }

    public <T> @Nullable T get(String column, Class<T> type) {
        return get(row.indexOf(column), type);
    }

    /** The value with its SQL type, to take apart, to cast or to pass on as a parameter. */
    public Value value(int column) {
        return new Value(row.get(column), zone);
    }

    /** A value of any type as {@code CAST(value AS VARCHAR)} spells it, or null for NULL. */
    public @Nullable String getString(int column) {
        return get(column, String.class);
    }

    public @Nullable String getString(String column) {
        return getString(row.indexOf(column));
    }

    /** A whole number. NULL is an error, not zero. */
    public long getLong(int column) {
        return JavaValues.require(row.get(column), Long.class);
    }

    public long getLong(String column) {
        return getLong(row.indexOf(column));
    }

    /** The double nearest to any number. NULL is an error, not zero. */
    public double getDouble(int column) {
        return JavaValues.require(row.get(column), Double.class);
    }

    public double getDouble(String column) {
        return getDouble(row.indexOf(column));
    }

    @Override
    public String toString() {
        var text = new StringJoiner(", ", "(", ")");
        for (int column = 0; column < size(); column++) {
            text.add(Objects.requireNonNullElse(getString(column), "NULL"));
        }
        return text.toString();
    }
}
