package dev.sheaf.jdbc;

import dev.sheaf.SqlType;
import dev.sheaf.Value;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A list as JDBC gives it. A type map is for user-defined types, and there are none. */
record SheafArray(Value list, Connection connection) implements Array {
    private SqlType elementType() {
        return list.type().children().firstEntry().getValue();
    }

    @Override
    public String getBaseTypeName() {
        return elementType().toString();
    }

    @Override
    public int getBaseType() {
        return JdbcType.of(elementType()).code();
    }

    @Override
    public Object getArray() throws SQLException {
        return getArray(1, Integer.MAX_VALUE);
    }

    /** The elements as {@code getObject} gives them, in an array of their class, such as {@code Integer[]}. */
    @Override
    public Object getArray(long index, int count) throws SQLException {
        checkRange(index, count);
        List<@Nullable Object> elements = list.elements().stream()
                .skip(index - 1)
                .limit(count)
                .<@Nullable Object>map(element -> JdbcValues.standard(element, connection))
                .toList();
        Class<?> usual = JdbcType.of(elementType()).javaClass();
        Class<?> type = elements.stream().filter(Objects::nonNull).allMatch(usual::isInstance) ? usual : Object.class;
        return elements.toArray((Object[]) java.lang.reflect.Array.newInstance(type, elements.size()));
    }

    private static void checkRange(long index, int count) throws SQLException {
        if (index < 1 || count < 0) {
            throw SqlErrors.misuse("An array has no " + count + " elements from index " + index + ": it counts from 1");
        }
    }

    @Override
    public Object getArray(Map<String, Class<?>> types) throws SQLException {
        return getArray();
    }

    @Override
    public Object getArray(long index, int count, Map<String, Class<?>> types) throws SQLException {
        return getArray(index, count);
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        return getResultSet(1, Integer.MAX_VALUE);
    }

    @Override
    public ResultSet getResultSet(long index, int count) throws SQLException {
        checkRange(index, count);
        PreparedStatement rows = connection.prepareStatement("""
                SELECT "INDEX", "VALUE" FROM unnest(?) WITH ORDINALITY AS element("VALUE", "INDEX")
                WHERE "INDEX" >= ? ORDER BY 1 LIMIT ?""");
        rows.closeOnCompletion();
        rows.setArray(1, this);
        rows.setLong(2, index);
        rows.setInt(3, count);
        return rows.executeQuery();
    }

    @Override
    public ResultSet getResultSet(Map<String, Class<?>> types) throws SQLException {
        return getResultSet();
    }

    @Override
    public ResultSet getResultSet(long index, int count, Map<String, Class<?>> types) throws SQLException {
        return getResultSet(index, count);
    }

    /** The value lives on the heap, so there is nothing to give back. */
    @Override
    public void free() {}

    @Override
    public String toString() {
        return list.toString();
    }
}
