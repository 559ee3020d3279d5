package dev.sheaf.jdbc;

import dev.sheaf.Column;
import dev.sheaf.SqlType;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import java.sql.SQLException;
import java.util.List;

/** The names and types of a result's columns. */
final class SheafResultSetMetaData extends ResultSetMetaDataDefaults {
    /** The longest that a sign, a leading zero and a point, or a float's exponent, can add to a number's digits. */
    private static final int NUMBER_DECORATION = 7;

    private final List<Column> columns;
    private final List<SqlType> types;

    SheafResultSetMetaData(List<Column> columns, List<SqlType> types) {
        this.columns = columns;
        this.types = types;
    }

    /** The number of the first column of exactly this name, or else of the first that has it in another case. */
    int find(String label) throws SQLException {
        int inOtherCase = 0;
        for (int column = 1; column <= columns.size(); column++) {
            String name = columns.get(column - 1).name();
            if (name.equals(label)) {
                return column;
            } else if (inOtherCase == 0 && name.equalsIgnoreCase(label)) {
                inOtherCase = column;
            }
        }
        if (inOtherCase == 0) {
            List<String> names = columns.stream().map(Column::name).toList();
            throw SqlErrors.translate(new SheafException(
                    SqlState.UNKNOWN_COLUMN, "The result has no column \"" + label + "\"; it has " + names));
        }
        return inOtherCase;
    }

    /** Checks JDBC's column number, and gives the engine's, which counts from zero. */
    int indexOf(int column) throws SQLException {
        if (column < 1 || column > columns.size()) {
            throw SqlErrors.misuse("There is no column " + column + ": the result has columns 1 to " + columns.size());
        }
        return column - 1;
    }

    private SqlType type(int column) throws SQLException {
        return types.get(indexOf(column));
    }

    @Override
    public int getColumnCount() {
        return columns.size();
    }

    @Override
    public String getColumnLabel(int column) throws SQLException {
        return columns.get(indexOf(column)).name();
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
        return type(column).name();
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
        return JdbcType.of(type(column)).isCaseSensitive();
    }
}
