package dev.sheaf.jdbc;

import dev.sheaf.Value;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** JDBC's many setters, all reduced to one. A value is copied when it is set. */
abstract class ParameterSetters extends SheafStatement implements PreparedStatement {
    ParameterSetters(SheafConnection connection) {
        super(connection);
    }

    /** {@code parameter} counts from one. */
    abstract void set(int parameter, Value value) throws SQLException;

    @Override
    public void setObject(int parameter, @Nullable Object value) throws SQLException {
        set(parameter, ParameterValues.of(value, null));
    }

    @Override
    public void setObject(int parameter, @Nullable Object value, int type) throws SQLException {
        set(parameter, ParameterValues.of(value, type, null));
    }

    @Override
    public void setObject(int parameter, @Nullable Object value, int type, int scale) throws SQLException {
        set(parameter, ParameterValues.of(value, type, scale));
    }

    @Override
    public void setObject(int parameter, @Nullable Object value, SQLType type) throws SQLException {
        setObject(parameter, value, type.getVendorTypeNumber());
    }

    @Override
    public void setObject(int parameter, @Nullable Object value, SQLType type, int scale) throws SQLException {
        setObject(parameter, value, type.getVendorTypeNumber(), scale);
    }

    /** A NULL without a type fits wherever {@code type} would, and also where a framework has only guessed that. */
    @Override
    public void setNull(int parameter, int type) throws SQLException {
        setObject(parameter, null);
    }

    @Override
    public void setNull(int parameter, int type, String typeName) throws SQLException {
        setNull(parameter, type);
    }

    @Override
    public void setBoolean(int parameter, boolean value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setByte(int parameter, byte value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setShort(int parameter, short value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setInt(int parameter, int value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setLong(int parameter, long value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setFloat(int parameter, float value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setDouble(int parameter, double value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setBigDecimal(int parameter, @Nullable BigDecimal value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setString(int parameter, @Nullable String value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setNString(int parameter, @Nullable String value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setDate(int parameter, @Nullable Date value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setTime(int parameter, @Nullable Time value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setTimestamp(int parameter, @Nullable Timestamp value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setArray(int parameter, @Nullable Array value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setBlob(int parameter, @Nullable Blob value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setClob(int parameter, @Nullable Clob value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setNClob(int parameter, @Nullable NClob value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setBytes(int parameter, byte @Nullable [] value) throws SQLException {
        setObject(parameter, value);
    }

    @Override
    public void setDate(int parameter, @Nullable Date value, @Nullable Calendar calendar) throws SQLException {
        set(parameter, ParameterValues.of(value, calendar));
    }

    @Override
    public void setTime(int parameter, @Nullable Time value, @Nullable Calendar calendar) throws SQLException {
        set(parameter, ParameterValues.of(value, calendar));
    }

    @Override
    public void setTimestamp(int parameter, @Nullable Timestamp value, @Nullable Calendar calendar)
            throws SQLException {
        set(parameter, ParameterValues.of(value, calendar));
    }

    @Override
    public void setBinaryStream(int parameter, @Nullable InputStream value) throws SQLException {
        setObject(parameter, ParameterValues.bytes(value, ParameterValues.WHOLE));
    }

    @Override
    public void setBinaryStream(int parameter, @Nullable InputStream value, int length) throws SQLException {
        setObject(parameter, ParameterValues.bytes(value, length));
    }

    @Override
    public void setBinaryStream(int parameter, @Nullable InputStream value, long length) throws SQLException {
        setObject(parameter, ParameterValues.bytes(value, length));
    }

    @Override
    public void setBlob(int parameter, @Nullable InputStream value) throws SQLException {
        setObject(parameter, ParameterValues.bytes(value, ParameterValues.WHOLE));
    }

    @Override
    public void setBlob(int parameter, @Nullable InputStream value, long length) throws SQLException {
        setObject(parameter, ParameterValues.bytes(value, length));
    }

    @Override
    public void setCharacterStream(int parameter, @Nullable Reader value) throws SQLException {
        setObject(parameter, ParameterValues.text(value, ParameterValues.WHOLE));
    }

    @Override
    public void setCharacterStream(int parameter, @Nullable Reader value, int length) throws SQLException {
        setObject(parameter, ParameterValues.text(value, length));
    }

    @Override
    public void setCharacterStream(int parameter, @Nullable Reader value, long length) throws SQLException {
        setObject(parameter, ParameterValues.text(value, length));
    }

    @Override
    public void setNCharacterStream(int parameter, @Nullable Reader value) throws SQLException {
        setObject(parameter, ParameterValues.text(value, ParameterValues.WHOLE));
    }

    @Override
    public void setNCharacterStream(int parameter, @Nullable Reader value, long length) throws SQLException {
        setObject(parameter, ParameterValues.text(value, length));
    }

    @Override
    public void setClob(int parameter, @Nullable Reader value) throws SQLException {
        setObject(parameter, ParameterValues.text(value, ParameterValues.WHOLE));
    }

    @Override
    public void setClob(int parameter, @Nullable Reader value, long length) throws SQLException {
        setObject(parameter, ParameterValues.text(value, length));
    }

    @Override
    public void setNClob(int parameter, @Nullable Reader value) throws SQLException {
        setObject(parameter, ParameterValues.text(value, ParameterValues.WHOLE));
    }

    @Override
    public void setNClob(int parameter, @Nullable Reader value, long length) throws SQLException {
        setObject(parameter, ParameterValues.text(value, length));
    }

    @Override
    public void setAsciiStream(int parameter, @Nullable InputStream value) throws SQLException {
        setObject(parameter, ParameterValues.asciiText(value, ParameterValues.WHOLE));
    }

    @Override
    public void setAsciiStream(int parameter, @Nullable InputStream value, int length) throws SQLException {
        setObject(parameter, ParameterValues.asciiText(value, length));
    }

    @Override
    public void setAsciiStream(int parameter, @Nullable InputStream value, long length) throws SQLException {
        setObject(parameter, ParameterValues.asciiText(value, length));
    }

    @Deprecated
    @Override
    public void setUnicodeStream(int parameter, InputStream value, int length) throws SQLException {
        throw SqlErrors.unsupported("PreparedStatement.setUnicodeStream");
    }

    @Override
    public void setRef(int parameter, Ref value) throws SQLException {
        throw SqlErrors.unsupported("PreparedStatement.setRef");
    }

    @Override
    public void setURL(int parameter, URL value) throws SQLException {
        throw SqlErrors.unsupported("PreparedStatement.setURL");
    }

    @Override
    public void setRowId(int parameter, RowId value) throws SQLException {
        throw SqlErrors.unsupported("PreparedStatement.setRowId");
    }

    @Override
    public void setSQLXML(int parameter, SQLXML value) throws SQLException {
        throw SqlErrors.unsupported("PreparedStatement.setSQLXML");
    }
}
