package dev.sheaf.jdbc;

import dev.sheaf.Result;
import dev.sheaf.Row;
import dev.sheaf.Value;
import dev.sheaf.error.SheafException;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A forward-only cursor that reads the engine's batches as they arrive. */
final class SheafResultSet extends ResultSetGetters {
    private final SheafStatement statement;
    private final List<Result> results;
    private final Iterator<Result> laterResults;
    private final SheafResultSetMetaData metaData;
    private final long maxRows;
    private final boolean isEmpty;
    private Iterator<Row> rows;
    private @Nullable Row row;
    private long rowNumber;
    private boolean isPastEnd;
    private boolean wasNull;
    private volatile boolean isClosed;

    private SheafResultSet(SheafStatement statement, List<Result> results, long maxRows) {
        this.statement = statement;
        this.results = results;
        this.laterResults = results.iterator();
        Result result = laterResults.next();
        this.rows = result.rows().iterator();
        this.isEmpty = !hasNext();
        this.metaData = new SheafResultSetMetaData(result.columns(), result.columnTypes());
        this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    }

    /** The rows of results that have the same columns, one after another. It waits for the first, because applications expect most failures from {@code execute}, not from {@code next}. */
    static SheafResultSet open(SheafStatement statement, List<Result> results, long maxRows) throws SQLException {
        try {
            return new SheafResultSet(statement, results, maxRows);
        } catch (SheafException e) {
            throw SqlErrors.translate(e);
        }
    }

    private boolean hasNext() {
        while (!rows.hasNext() && laterResults.hasNext()) {
            rows = laterResults.next().rows().iterator();
        }
        return rows.hasNext();
    }

    @Override
    public boolean next() throws SQLException {
        checkOpen();
        row = null;
        try {
            if (!isPastEnd && rowNumber < maxRows && hasNext()) {
                row = rows.next();
                rowNumber++;
                return true;
            }
        } catch (SheafException e) {
            throw SqlErrors.translate(e);
        }
        isPastEnd = true;
        results.forEach(Result::close);
        return false;
    }

    @Override
    Value value(int column) throws SQLException {
        if (isClosed || row == null) {
            checkOpen();
            throw SqlErrors.misuse("The result set is not on a row: read values only after next() returns true");
        }
        Value value = row.value(metaData.indexOf(column));
        wasNull = value.isNull();
        return value;
    }

    @Override
    Connection connection() {
        return statement.getConnection();
    }

    @Override
    public boolean wasNull() {
        return wasNull;
    }

    @Override
    public int findColumn(String label) throws SQLException {
        return metaData.find(label);
    }

    @Override
    public ResultSetMetaData getMetaData() {
        return metaData;
    }

    @Override
    public Statement getStatement() {
        return statement;
    }

    @Override
    public int getRow() {
        return isPastEnd ? 0 : Math.toIntExact(rowNumber);
    }

    @Override
    public boolean isBeforeFirst() {
        return rowNumber == 0 && !isEmpty;
    }

    @Override
    public boolean isFirst() {
        return rowNumber == 1 && !isPastEnd;
    }

    @Override
    public boolean isAfterLast() {
        return isPastEnd && !isEmpty;
    }

    @Override
    public boolean isClosed() {
        return isClosed || statement.isClosed();
    }

    @Override
    public void close() {
        if (!isClosed) {
            discard();
            statement.completed();
        }
    }

    /** Closes on the statement's behalf. */
    void discard() {
        isClosed = true;
        results.forEach(Result::close);
    }

    private void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlErrors.misuse("The result set is closed");
        }
    }
}
