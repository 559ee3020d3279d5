package dev.sheaf.jdbc;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.UpdateCount;
import dev.sheaf.sql.SqlScript;
import dev.sheaf.sql.SqlStatement;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Runs scripts as {@link ClientContext#execute} does, and presents one result at a time. If one query of a batch fails, the
 * call that moves to it throws, and {@link #getMoreResults} still reaches the others.
 */
class SheafStatement extends StatementDefaults {
    private static final long NO_COUNT = -1;

    private final SheafConnection connection;
    final ClientContext database;
    private final List<List<SqlStatement>> batch = new ArrayList<>();
    private final Queue<Outcome> pending = new ConcurrentLinkedQueue<>();
    private volatile Cancellation cancellation = new Cancellation();
    private volatile @Nullable SheafResultSet resultSet;
    private volatile boolean isClosed;
    private long updateCount = NO_COUNT;
    private long maxRows;
    private int timeoutSeconds;
    private boolean closesOnCompletion;

    SheafStatement(SheafConnection connection, ClientContext database) {
        this.connection = connection;
        this.database = database;
    }

    List<SqlStatement> parse(String sql) throws SQLException {
        checkOpen();
        return SqlErrors.translating(() -> SqlScript.parse(sql));
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return run(parse(sql));
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        return query(parse(sql));
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        return update(parse(sql));
    }

    final boolean run(List<SqlStatement> script) throws SQLException {
        begin();
        return start(script);
    }

    /** Starts a call, to all of which one timeout applies. */
    private void begin() throws SQLException {
        checkOpen();
        discardResults();
        cancellation = timeoutSeconds == 0 ? new Cancellation() : new Cancellation(Duration.ofSeconds(timeoutSeconds));
    }

    private boolean start(List<SqlStatement> script) throws SQLException {
        pending.addAll(SqlErrors.translating(() -> database.execute(script, cancellation)));
        return getMoreResults();
    }

    /** The result of the script's first query. */
    final ResultSet query(List<SqlStatement> script) throws SQLException {
        run(script);
        while (resultSet == null && !pending.isEmpty()) {
            getMoreResults();
        }
        ResultSet rows = resultSet;
        if (rows != null) {
            return rows;
        }
        throw SqlErrors.misuse("The statement ran, but is not a query and has no result set");
    }

    final long update(List<SqlStatement> script) throws SQLException {
        begin();
        return count(script);
    }

    /** The rows that all the script's statements wrote. */
    private long count(List<SqlStatement> script) throws SQLException {
        long total = 0;
        for (start(script); updateCount != NO_COUNT; getMoreResults()) {
            total += updateCount;
        }
        if (resultSet != null) {
            discardResults();
            throw SqlErrors.misuse("A query has no update count: use executeQuery or execute");
        }
        return total;
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        enqueue(parse(sql));
    }

    final void enqueue(List<SqlStatement> script) {
        batch.add(script);
    }

    @Override
    public void clearBatch() {
        batch.clear();
    }

    /** Stops at the first entry that fails. Those before it stay done, and the exception has their counts. */
    @Override
    public long[] executeLargeBatch() throws SQLException {
        begin();
        List<List<SqlStatement>> scripts = List.copyOf(batch);
        batch.clear();
        if (scripts.stream().allMatch(script -> script.size() == 1)) {
            long[] inserted = database.tryInsertTogether(
                    scripts.stream().map(List::getFirst).toList(), cancellation);
            if (inserted != null) {
                return inserted;
            }
        }
        var counts = new long[scripts.size()];
        for (int i = 0; i < counts.length; i++) {
            try {
                counts[i] = count(scripts.get(i));
            } catch (SQLException e) {
                String message = "Entry " + (i + 1) + " of the batch failed: " + e.getMessage();
                throw new BatchUpdateException(message, e.getSQLState(), 0, Arrays.copyOf(counts, i), e);
            }
        }
        return counts;
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return Arrays.stream(executeLargeBatch())
                .mapToInt(SheafStatement::saturate)
                .toArray();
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
        SheafResultSet rows = resultSet;
        if (rows != null) {
            rows.discard();
        }
        resultSet = null;
        updateCount = NO_COUNT;
    }

    final void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlErrors.misuse("The statement is closed");
        }
    }

    static int saturate(long count) {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }
}
