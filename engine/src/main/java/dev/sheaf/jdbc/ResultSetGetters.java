package dev.sheaf.jdbc;

import dev.sheaf.exec.type.Scalar;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Objects;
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
        return Objects.requireNonNullElse(getObject(column, Boolean.class), false);
    }

    @Override
    public byte getByte(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Byte.class), (byte) 0);
    }

    @Override
    public short getShort(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Short.class), (short) 0);
    }

    @Override
    public int getInt(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Integer.class), 0);
    }

    @Override
    public long getLong(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Long.class), 0L);
    }

    @Override
    public float getFloat(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Float.class), 0f);
    }

    @Override
    public double getDouble(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Double.class), 0d);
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
