package dev.sheaf.jdbc;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.sql.SqlStatement;
import dev.sheaf.sql.SqlTemplate;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A script that is parsed once. It is planned for each execution, with that moment's values as literals. */
final class SheafPreparedStatement extends ParameterSetters {
    private final SqlTemplate template;
    private final @Nullable Scalar[] values;

    SheafPreparedStatement(SheafConnection connection, ClientContext database, String sql) throws SQLException {
        super(connection, database);
        template = SqlErrors.translating(() -> SqlTemplate.parse(sql));
        values = new Scalar[template.parameterCount()];
    }

    @Override
    void set(int parameter, Scalar value) throws SQLException {
        checkOpen();
        values[SheafParameterMetaData.indexOf(parameter, values.length)] = value;
    }

    @Override
    public void clearParameters() {
        Arrays.fill(values, null);
    }

    private List<SqlStatement> statements() throws SQLException {
        checkOpen();
        int unset = Arrays.asList(values).indexOf(null);
        if (unset >= 0) {
            throw new SQLException("The parameter " + (unset + 1) + " has no value", "07001");
        }
        return template.with(valuesOrNull());
    }

    private List<Scalar> valuesOrNull() {
        return Arrays.stream(values)
                .map(value -> value == null ? Scalar.nullOf(DataType.NULL) : value)
                .toList();
    }

    @Override
    List<SqlStatement> parse(String sql) throws SQLException {
        throw SqlErrors.misuse("A prepared statement runs only its own SQL: use createStatement for other text");
    }

    @Override
    public boolean execute() throws SQLException {
        return run(statements());
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        return query(statements());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        return update(statements());
    }

    @Override
    public int executeUpdate() throws SQLException {
        return saturate(executeLargeUpdate());
    }

    @Override
    public void addBatch() throws SQLException {
        enqueue(statements());
    }

    /** Null for anything but one query, and where the columns depend on a value that is not set yet. */
    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        List<SqlStatement> statements = template.with(valuesOrNull());
        if (statements.size() != 1 || !statements.getFirst().isQuery()) {
            return null;
        }
        try {
            return new SheafResultSetMetaData(database.describe(Query.only(statements)));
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
                valuesOrNull().stream().map(Scalar::type).toList());
    }
}
