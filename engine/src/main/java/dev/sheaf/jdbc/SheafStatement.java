package dev.sheaf.jdbc;

import dev.sheaf.engine.Database;
import dev.sheaf.engine.result.Cancellation;
import dev.sheaf.engine.result.Outcome;
import dev.sheaf.engine.result.QueryOutput;
import dev.sheaf.engine.result.UpdateCount;
import dev.sheaf.error.SheafException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Runs scripts as {@link Database#execute} does, and presents one result at a time. If one query of a batch fails, the
 * call that moves to it throws, and {@link #getMoreResults} still reaches the others.
 */
final class SheafStatement extends StatementDefaults {
    private static final long NO_COUNT = -1;

    private final SheafConnection connection;
    private final Database database;
    private final Queue<Outcome> pending = new ConcurrentLinkedQueue<>();
    private volatile Cancellation cancellation = new Cancellation();
    private volatile @Nullable SheafResultSet resultSet;
    private volatile boolean isClosed;
    private long updateCount = NO_COUNT;
    private long maxRows;
    private int timeoutSeconds;
    private boolean closesOnCompletion;

    SheafStatement(SheafConnection connection, Database database) {
        this.connection = connection;
        this.database = database;
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        checkOpen();
        discardResults();
        cancellation = timeoutSeconds == 0 ? new Cancellation() : new Cancellation(Duration.ofSeconds(timeoutSeconds));
        try {
            pending.addAll(database.execute(sql, cancellation));
        } catch (SheafException e) {
            throw SqlErrors.translate(e);
        }
        return getMoreResults();
    }

    /** The result of the script's first query. */
    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        execute(sql);
        while (resultSet == null && !pending.isEmpty()) {
            getMoreResults();
        }
        if (resultSet instanceof ResultSet rows) {
            return rows;
        }
        throw SqlErrors.misuse("The statement ran, but is not a query and has no result set");
    }

    /** The rows that all the script's statements wrote. */
    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        long total = 0;
        for (execute(sql); updateCount != NO_COUNT; getMoreResults()) {
            total += updateCount;
        }
        if (resultSet != null) {
            discardResults();
            throw SqlErrors.misuse("A query has no update count: use executeQuery or execute");
        }
        return total;
    }

    @Override
    public int executeUpdate(String sql) throws SQLException {
        return saturate(executeLargeUpdate(sql));
    }

    @Override
    public boolean getMoreResults() throws SQLException {
        checkOpen();
        discardCurrentResult();
        switch (pending.poll()) {
            case null -> {}
            case UpdateCount(long rows) -> updateCount = rows;
            case QueryOutput output -> resultSet = SheafResultSet.open(this, output, maxRows);
        }
        return resultSet != null;
    }

    @Override
    public boolean getMoreResults(int current) throws SQLException {
        if (current == KEEP_CURRENT_RESULT) {
            throw SqlErrors.unsupported("several open result sets of one statement");
        }
        return getMoreResults();
    }

    @Override
    public @Nullable ResultSet getResultSet() throws SQLException {
        checkOpen();
        return resultSet;
    }

    @Override
    public long getLargeUpdateCount() throws SQLException {
        checkOpen();
        return updateCount;
    }

    @Override
    public int getUpdateCount() throws SQLException {
        return saturate(getLargeUpdateCount());
    }

    @Override
    public void setLargeMaxRows(long rows) throws SQLException {
        maxRows = SqlErrors.requireNotNegative(rows, "row limit");
    }

    @Override
    public void setMaxRows(int rows) throws SQLException {
        setLargeMaxRows(rows);
    }

    @Override
    public long getLargeMaxRows() {
        return maxRows;
    }

    @Override
    public int getMaxRows() {
        return saturate(maxRows);
    }

    @Override
    public void setMaxFieldSize(int bytes) throws SQLException {
        if (bytes != 0) {
            throw SqlErrors.unsupported("cutting values to a maximum field size");
        }
    }

    @Override
    public void setQueryTimeout(int seconds) throws SQLException {
        SqlErrors.requireNotNegative(seconds, "timeout");
        timeoutSeconds = seconds;
    }

    @Override
    public int getQueryTimeout() {
        return timeoutSeconds;
    }

    @Override
    public void cancel() throws SQLException {
        checkOpen();
        cancellation.cancel();
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public void closeOnCompletion() {
        closesOnCompletion = true;
    }

    @Override
    public boolean isCloseOnCompletion() {
        return closesOnCompletion;
    }

    @Override
    public boolean isClosed() {
        return isClosed || connection.isClosed();
    }

    @Override
    public void close() {
        isClosed = true;
        cancellation.cancel();
        discardResults();
    }

    /** Called when the application closes a result set. */
    void completed() {
        if (closesOnCompletion && pending.isEmpty()) {
            close();
        }
    }

    private void discardResults() {
        discardCurrentResult();
        for (Outcome outcome = pending.poll(); outcome != null; outcome = pending.poll()) {
            outcome.close();
        }
    }

    private void discardCurrentResult() {
        if (resultSet instanceof SheafResultSet rows) {
            rows.discard();
        }
        resultSet = null;
        updateCount = NO_COUNT;
    }

    private void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlErrors.misuse("The statement is closed");
        }
    }

    private static int saturate(long count) {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }
}
