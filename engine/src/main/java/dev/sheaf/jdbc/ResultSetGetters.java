package dev.sheaf.jdbc;

import dev.sheaf.exec.type.Scalar;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Every getter by column number, in terms of {@link #value}. */
abstract class ResultSetGetters extends ResultSetLabels {
    /** The value in the current row. Columns count from one. */
    abstract Scalar value(int column) throws SQLException;

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        return JdbcValues.standard(value(column));
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        return JdbcValues.convert(value(column), type, null);
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
        return getObject(column, Boolean.class) instanceof Boolean value ? value : false;
    }

    @Override
    public byte getByte(int column) throws SQLException {
        return getObject(column, Byte.class) instanceof Byte value ? value : 0;
    }

    @Override
    public short getShort(int column) throws SQLException {
        return getObject(column, Short.class) instanceof Short value ? value : 0;
    }

    @Override
    public int getInt(int column) throws SQLException {
        return getObject(column, Integer.class) instanceof Integer value ? value : 0;
    }

    @Override
    public long getLong(int column) throws SQLException {
        return getObject(column, Long.class) instanceof Long value ? value : 0;
    }

    @Override
    public float getFloat(int column) throws SQLException {
        return getObject(column, Float.class) instanceof Float value ? value : 0;
    }

    @Override
    public double getDouble(int column) throws SQLException {
        return getObject(column, Double.class) instanceof Double value ? value : 0;
    }

    @Override
    public @Nullable String getString(int column) throws SQLException {
        return getObject(column, String.class);
    }

    @Override
    public @Nullable String getNString(int column) throws SQLException {
        return getObject(column, String.class);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        return getObject(column, BigDecimal.class);
    }

    @Override
    public byte @Nullable [] getBytes(int column) throws SQLException {
        return getObject(column, byte[].class);
    }

    @Override
    public @Nullable Date getDate(int column) throws SQLException {
        return getObject(column, Date.class);
    }

    @Override
    public @Nullable Time getTime(int column) throws SQLException {
        return getObject(column, Time.class);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column) throws SQLException {
        return getObject(column, Timestamp.class);
    }

    @Override
    public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
        return JdbcValues.convert(value(column), Date.class, calendar);
    }

    @Override
    public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
        return JdbcValues.convert(value(column), Time.class, calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar) throws SQLException {
        return JdbcValues.convert(value(column), Timestamp.class, calendar);
    }

    @Override
    public @Nullable Array getArray(int column) throws SQLException {
        return getObject(column, Array.class);
    }
}
