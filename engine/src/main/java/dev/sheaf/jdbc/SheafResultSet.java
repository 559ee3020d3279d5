package dev.sheaf.jdbc;

import dev.sheaf.database.result.BatchRow;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.RowCursor;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Scalar;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;

/** A forward-only cursor that reads the engine's batches as they arrive. */
final class SheafResultSet extends ResultSetGetters {
    private final SheafStatement statement;
    private final QueryOutput output;
    private final SheafResultSetMetaData metaData;
    private final RowCursor cursor;
    private final long maxRows;
    private final boolean isEmpty;
    private long rowNumber;
    private boolean isPastEnd;
    private boolean wasNull;
    private volatile boolean isClosed;

    private SheafResultSet(SheafStatement statement, QueryOutput output, long maxRows) {
        this.statement = statement;
        this.output = output;
        this.isEmpty = output.peek() == null;
        this.metaData = new SheafResultSetMetaData(output.fields());
        this.cursor = new RowCursor(output);
        this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    }

    /** Waits for the first rows, because applications expect most failures from {@code execute}, not from {@code next}. */
    static SheafResultSet open(SheafStatement statement, QueryOutput output, long maxRows) throws SQLException {
        try {
            return new SheafResultSet(statement, output, maxRows);
        } catch (SheafException e) {
            throw SqlErrors.translate(e);
        }
    }

    @Override
    public boolean next() throws SQLException {
        checkOpen();
        try {
            if (!isPastEnd && rowNumber < maxRows && cursor.advance()) {
                rowNumber++;
                return true;
            }
        } catch (SheafException e) {
            throw SqlErrors.translate(e);
        }
        isPastEnd = true;
        output.close();
        return false;
    }

    @Override
    Scalar value(int column) throws SQLException {
        checkOpen();
        if (isPastEnd || !cursor.isOnRow()) {
            throw SqlErrors.misuse("The result set is not on a row: read values only after next() returns true");
        }
        Scalar value = cursor.current().get(metaData.indexOf(column));
        wasNull = value.isNull();
        return value;
    }

    @Override
    public boolean wasNull() {
        return wasNull;
    }

    @Override
    public int findColumn(String label) throws SQLException {
        try {
            return BatchRow.indexOf(output.fields(), label) + 1;
        } catch (SheafException e) {
            throw SqlErrors.translate(e);
        }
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
        output.close();
    }

    private void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlErrors.misuse("The result set is closed");
        }
    }
}
