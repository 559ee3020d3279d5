package dev.sheaf.jdbc;

import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.type.Scalar;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;

/** A list as JDBC gives it. Its elements have the classes that {@code getObject} would give them. */
record SheafArray(Scalar list) implements Array {
    @Override
    public String getBaseTypeName() {
        return list.type().element().toString();
    }

    @Override
    public int getBaseType() {
        return JdbcType.of(list.type().element()).code();
    }

    @Override
    public Object getArray() {
        return list.elements().stream().map(JdbcValues::standard).toArray();
    }

    @Override
    public Object getArray(long index, int count) throws SQLException {
        if (index < 1 || count < 0) {
            throw new SQLException("An array has no " + count + " elements from index " + index + ": it counts from 1");
        }
        return list.elements().stream()
                .skip(index - 1)
                .limit(count)
                .map(JdbcValues::standard)
                .toArray();
    }

    @Override
    public Object getArray(Map<String, Class<?>> map) throws SQLException {
        throw SqlErrors.unsupported("Array.getArray with a type map");
    }

    @Override
    public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException {
        return getArray(map);
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        throw SqlErrors.unsupported("Array.getResultSet");
    }

    @Override
    public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
        return getResultSet();
    }

    @Override
    public ResultSet getResultSet(long index, int count) throws SQLException {
        return getResultSet();
    }

    @Override
    public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map) throws SQLException {
        return getResultSet();
    }

    /** The value lives on the heap, so there is nothing to give back. */
    @Override
    public void free() {}

    @Override
    public String toString() {
        return TextForms.format(list);
    }
}
