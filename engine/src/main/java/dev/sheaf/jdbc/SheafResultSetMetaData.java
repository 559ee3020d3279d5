package dev.sheaf.jdbc;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.sql.SQLException;
import java.util.List;

/** The names and types of a result's columns. */
final class SheafResultSetMetaData extends ResultSetMetaDataDefaults {
    /** The longest that a sign, a leading zero and a point, or a float's exponent, can add to a number's digits. */
    private static final int NUMBER_DECORATION = 7;

    private final List<Field> fields;

    SheafResultSetMetaData(List<Field> fields) {
        this.fields = fields;
    }

    /** Checks JDBC's column number, and gives the engine's, which counts from zero. */
    int indexOf(int column) throws SQLException {
        if (column < 1 || column > fields.size()) {
            throw SqlErrors.misuse("There is no column " + column + ": the result has columns 1 to " + fields.size());
        }
        return column - 1;
    }

    private DataType type(int column) throws SQLException {
        return fields.get(indexOf(column)).type();
    }

    @Override
    public int getColumnCount() {
        return fields.size();
    }

    @Override
    public String getColumnLabel(int column) throws SQLException {
        return fields.get(indexOf(column)).name();
    }

    @Override
    public String getColumnName(int column) throws SQLException {
        return getColumnLabel(column);
    }

    @Override
    public int getColumnType(int column) throws SQLException {
        return JdbcType.of(type(column)).code();
    }

    @Override
    public String getColumnTypeName(int column) throws SQLException {
        return type(column).kind().name();
    }

    @Override
    public String getColumnClassName(int column) throws SQLException {
        return JdbcType.of(type(column)).javaClass().getName();
    }

    @Override
    public int getPrecision(int column) throws SQLException {
        return JdbcType.of(type(column)).precision();
    }

    @Override
    public int getScale(int column) throws SQLException {
        return JdbcType.of(type(column)).scale();
    }

    @Override
    public int getColumnDisplaySize(int column) throws SQLException {
        return getPrecision(column) + (isSigned(column) ? NUMBER_DECORATION : 0);
    }

    @Override
    public boolean isSigned(int column) throws SQLException {
        return type(column).isNumeric();
    }

    @Override
    public boolean isCaseSensitive(int column) throws SQLException {
        return type(column).isBytes();
    }
}
