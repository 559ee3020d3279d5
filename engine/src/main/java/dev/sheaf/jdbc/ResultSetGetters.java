package dev.sheaf.jdbc;

import dev.sheaf.Value;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.Date;
import java.sql.NClob;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every getter by column number, in terms of {@link #value}. */
abstract class ResultSetGetters extends ResultSetLabels {
    /** The value in the current row. Columns count from one. */
    abstract Value value(int column) throws SQLException;

    abstract Connection connection();

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        return JdbcValues.standard(value(column), connection());
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        return read(column, type, null);
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
        return Objects.requireNonNullElse(getObject(column, Boolean.class), false);
    }

    @Override
    public byte getByte(int column) throws SQLException {
        return whole(column, Byte.class).byteValue();
    }

    @Override
    public short getShort(int column) throws SQLException {
        return whole(column, Short.class).shortValue();
    }

    @Override
    public int getInt(int column) throws SQLException {
        return whole(column, Integer.class).intValue();
    }

    @Override
    public long getLong(int column) throws SQLException {
        return whole(column, Long.class).longValue();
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
        Value value = value(column);
        return value.isNull() ? null : SqlErrors.translating(() -> value.as(String.class));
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
        return read(column, Date.class, calendar);
    }

    @Override
    public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
        return read(column, Time.class, calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar) throws SQLException {
        return read(column, Timestamp.class, calendar);
    }

    @Override
    public @Nullable Array getArray(int column) throws SQLException {
        return getObject(column, Array.class);
    }

    @Override
    public @Nullable InputStream getBinaryStream(int column) throws SQLException {
        return getObject(column, InputStream.class);
    }

    @Override
    public @Nullable Reader getCharacterStream(int column) throws SQLException {
        return getObject(column, Reader.class);
    }

    @Override
    public @Nullable Reader getNCharacterStream(int column) throws SQLException {
        return getObject(column, Reader.class);
    }

    @Override
    public @Nullable Blob getBlob(int column) throws SQLException {
        return getObject(column, Blob.class);
    }

    @Override
    public @Nullable Clob getClob(int column) throws SQLException {
        return getObject(column, Clob.class);
    }

    @Override
    public @Nullable NClob getNClob(int column) throws SQLException {
        return getObject(column, NClob.class);
    }

    @Override
    public @Nullable InputStream getAsciiStream(int column) throws SQLException {
        Clob text = getClob(column);
        return text == null ? null : text.getAsciiStream();
    }

    /** A type map is for user-defined types, and there are none. */
    @Override
    public @Nullable Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
        return getObject(column);
    }

    @Deprecated
    @Override
    public @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException {
        BigDecimal number = getBigDecimal(column);
        return number == null ? null : number.setScale(scale, RoundingMode.HALF_UP);
    }

    /** JDBC's getters of whole numbers drop a fraction, and give zero for NULL. */
    private Number whole(int column, Class<? extends Number> type) throws SQLException {
        Value value = value(column);
        return value.isNull() ? 0 : SqlErrors.translating(() -> JdbcValues.truncate(value, type));
    }

    private <T> @Nullable T read(int column, Class<T> type, @Nullable Calendar calendar) throws SQLException {
        Value value = value(column);
        Connection connection = connection();
        return value.isNull()
                ? null
                : SqlErrors.translating(() -> JdbcValues.convert(value, type, calendar, connection));
    }
}
