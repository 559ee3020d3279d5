package dev.sheaf.jdbc;

import dev.sheaf.CancelToken;
import dev.sheaf.Result;
import dev.sheaf.Script;
import dev.sheaf.Session;
import dev.sheaf.error.SheafException;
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
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs scripts as {@link Script#execute} does, and presents one result at a time. If one query of a batch fails, the
 * call that moves to it throws, and {@link #getMoreResults} still reaches the others.
 */
class SheafStatement extends StatementDefaults {
    private static final long NO_COUNT = -1;

    private final SheafConnection connection;
    private final List<Script> batch = new ArrayList<>();
    private final Queue<Result> pending = new ConcurrentLinkedQueue<>();
    private final Queue<Result> keys = new ConcurrentLinkedQueue<>();
    private volatile @Nullable SheafResultSet keyRows;
    private volatile CancelToken token = new CancelToken();
    private volatile @Nullable SheafResultSet resultSet;
    private volatile boolean isClosed;
    private long updateCount = NO_COUNT;
    private long maxRows;
    private int timeoutSeconds;
    private boolean processesEscapes = true;
    private boolean closesOnCompletion;
    private boolean keepsKeys;

    SheafStatement(SheafConnection connection) {
        this.connection = connection;
    }

    Script parse(String sql) throws SQLException {
        checkOpen();
        return connection.parse(processesEscapes ? connection.nativeSQL(sql) : sql);
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return run(parse(sql), false);
    }

    @Override
    boolean executeReturning(String sql, Object[] columns) throws SQLException {
        return run(parse(sql).returning(columns), true);
    }

    @Override
    long updateReturning(String sql, Object[] columns) throws SQLException {
        return update(parse(sql).returning(columns));
    }

    /** The rows that the last call's changes returned, other than as result sets. */
    @Override
    public ResultSet getGeneratedKeys() throws SQLException {
        checkOpen();
        if (keys.isEmpty()) {
            return new Listing("GENERATED_KEY").query(connection);
        }
        SheafResultSet rows = keyRows;
        if (rows == null) {
            List<Result> all = List.copyOf(keys);
            if (all.stream().map(Result::columns).distinct().count() > 1) {
                throw SqlErrors.misuse("The statements returned different columns, which one result set cannot hold");
            }
            rows = SheafResultSet.open(this, all, 0);
            keyRows = rows;
        }
        return rows;
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        return query(parse(sql));
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        return update(parse(sql));
    }

    /** With {@code asKeys}, what a change returns goes to {@link #getGeneratedKeys}, and its result is its count. */
    final boolean run(Script script, boolean asKeys) throws SQLException {
        begin();
        keepsKeys = asKeys;
        SqlErrors.translating(() -> script.execute(token)).forEach(pending::add);
        return getMoreResults();
    }

    /** Starts a call, to all of which one timeout applies. */
    private void begin() throws SQLException {
        checkOpen();
        discardResults();
        token = timeoutSeconds == 0 ? new CancelToken() : CancelToken.after(Duration.ofSeconds(timeoutSeconds));
    }

    /** The result of the script's first query. */
    final ResultSet query(Script script) throws SQLException {
        run(script, false);
        while (resultSet == null && !pending.isEmpty()) {
            getMoreResults();
        }
        ResultSet rows = resultSet;
        if (rows != null) {
            return rows;
        }
        throw SqlErrors.misuse("The statement ran, but is not a query and has no result set");
    }

    final long update(Script script) throws SQLException {
        begin();
        Session session = connection.session();
        return SqlErrors.translating(() -> {
            LongStream.Builder count = LongStream.builder();
            session.updateAll(List.of(script), token, count, keys::add);
            return count.build().sum();
        });
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        enqueue(parse(sql));
    }

    final void enqueue(Script script) {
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
        List<Script> scripts = List.copyOf(batch);
        batch.clear();
        LongStream.Builder counts = LongStream.builder();
        try {
            connection.session().updateAll(scripts, token, counts, keys::add);
            return counts.build().toArray();
        } catch (SheafException failure) {
            long[] done = counts.build().toArray();
            String message = "Entry " + (done.length + 1) + " of the batch failed: " + failure.getMessage();
            SQLException cause = SqlErrors.translate(failure);
            var error = new BatchUpdateException(message, cause.getSQLState(), 0, done, cause);
            error.setNextException(cause);
            throw error;
        }
    }

    @Override
    public int[] executeBatch() throws SQLException {
        return Arrays.stream(executeLargeBatch())
                .mapToInt(StatementDefaults::saturate)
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
        Result next = pending.poll();
        if (next != null && keepsKeys && next.isReturning()) {
            keys.add(next);
            updateCount = next.updateCount();
        } else if (next != null && next.hasRows()) {
            resultSet = SheafResultSet.open(this, List.of(next), maxRows);
        } else if (next != null) {
            updateCount = next.updateCount();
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
    public void setEscapeProcessing(boolean enable) {
        processesEscapes = enable;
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
        token.cancel();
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
        token.cancel();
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
        for (Result result = pending.poll(); result != null; result = pending.poll()) {
            result.close();
        }
        SheafResultSet rows = keyRows;
        if (rows != null) {
            rows.discard();
        }
        keyRows = null;
        for (Result result = keys.poll(); result != null; result = keys.poll()) {
            result.close();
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
        connection.checkOpen();
        if (isClosed) {
            throw SqlErrors.misuse("The statement is closed");
        }
    }
}
