package dev.sheaf.jdbc;

import dev.sheaf.DataFrame;
import dev.sheaf.Script;
import dev.sheaf.Value;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A script that is parsed once. It is planned for each execution, with that moment's values as literals. */
final class SheafPreparedStatement extends ParameterSetters {
    private final Script template;
    private final @Nullable Value[] values;

    /** Null unless it is to give generated keys. */
    private final Object @Nullable [] keyColumns;

    SheafPreparedStatement(SheafConnection connection, String sql, Object @Nullable [] keyColumns) throws SQLException {
        super(connection);
        this.keyColumns = keyColumns;
        template = connection.parse(connection.nativeSQL(sql));
        values = new Value[SqlErrors.translating(template::parameterCount)];
    }

    @Override
    void set(int parameter, Value value) throws SQLException {
        checkOpen();
        values[SheafParameterMetaData.indexOf(parameter, values.length)] = value;
    }

    @Override
    public void clearParameters() {
        Arrays.fill(values, null);
    }

    private Script script() throws SQLException {
        checkOpen();
        int unset = Arrays.asList(values).indexOf(null);
        if (unset >= 0) {
            throw new SQLException("The parameter " + (unset + 1) + " has no value", "07001");
        }
        Script script = template.with((Object[]) values);
        return keyColumns == null ? script : script.returning(keyColumns);
    }

    @Override
    Script parse(String sql) throws SQLException {
        throw SqlErrors.misuse("A prepared statement runs only its own SQL: use createStatement for other text");
    }

    @Override
    public boolean execute() throws SQLException {
        return run(script(), keyColumns != null);
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        return query(script());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        return update(script());
    }

    @Override
    public int executeUpdate() throws SQLException {
        return saturate(executeLargeUpdate());
    }

    @Override
    public void addBatch() throws SQLException {
        enqueue(script());
    }

    /** Null for anything but one query, and where the columns depend on a value that is not set yet. */
    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        if (!template.isQuery()) {
            return null;
        }
        try {
            DataFrame query = template.with((Object[]) values).query();
            return new SheafResultSetMetaData(query.columns(), query.columnTypes());
        } catch (SheafException e) {
            if (e.kind() != ErrorKind.NAME && Arrays.asList(values).contains(null)) {
                return null;
            }
            throw SqlErrors.translate(e);
        }
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        checkOpen();
        return new SheafParameterMetaData(
                Arrays.stream(values).map(value -> Value.of(value).type()).toList());
    }
}
