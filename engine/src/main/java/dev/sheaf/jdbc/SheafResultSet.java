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
import org.jspecify.annotations.Nullable;

/** A forward-only cursor that reads the engine's batches as they arrive. */
final class SheafResultSet extends ResultSetGetters {
    private final SheafStatement statement;
    private final Result result;
    private final SheafResultSetMetaData metaData;
    private final Iterator<Row> rows;
    private final long maxRows;
    private final boolean isEmpty;
    private @Nullable Row row;
    private long rowNumber;
    private boolean isPastEnd;
    private boolean wasNull;
    private volatile boolean isClosed;

    private SheafResultSet(SheafStatement statement, Result result, long maxRows) {
        this.statement = statement;
        this.result = result;
        this.rows = result.rows().iterator();
        this.isEmpty = !rows.hasNext();
        this.metaData = new SheafResultSetMetaData(result.columns(), result.columnTypes());
        this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    }

    /** Waits for the first rows, because applications expect most failures from {@code execute}, not from {@code next}. */
    static SheafResultSet open(SheafStatement statement, Result result, long maxRows) throws SQLException {
        try {
            return new SheafResultSet(statement, result, maxRows);
        } catch (SheafException e) {
            throw SqlErrors.translate(e);
        }
    }

    @Override
    public boolean next() throws SQLException {
        checkOpen();
        row = null;
        try {
            if (!isPastEnd && rowNumber < maxRows && rows.hasNext()) {
                row = rows.next();
                rowNumber++;
                return true;
            }
        } catch (SheafException e) {
            throw SqlErrors.translate(e);
        }
        isPastEnd = true;
        result.close();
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
        result.close();
    }

    private void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlErrors.misuse("The result set is closed");
        }
    }
}
