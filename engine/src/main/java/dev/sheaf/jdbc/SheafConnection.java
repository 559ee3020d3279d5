package dev.sheaf.jdbc;

import dev.sheaf.Script;
import dev.sheaf.Session;
import dev.sheaf.error.SheafException;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One session, and a hold on its database. */
final class SheafConnection extends ConnectionDefaults {
    private final HeldDatabase held;
    private final Session session;
    private final JdbcUrl url;
    private final AtomicBoolean isReleased = new AtomicBoolean();

    /** What was asked for. Every transaction reads from a snapshot, which keeps the promises of the weaker levels too. */
    private volatile int isolation = TRANSACTION_REPEATABLE_READ;

    private SheafConnection(HeldDatabase held, JdbcUrl url) {
        this.held = held;
        this.url = url;
        this.session = held.database().connect();
    }

    /** Takes over a hold on the database, also if it fails. */
    static SheafConnection open(HeldDatabase held, JdbcUrl url, @Nullable Properties properties) throws SQLException {
        SheafConnection connection = null;
        try {
            connection = new SheafConnection(held, url);
            connection.session.configure(url.over(properties));
            return connection;
        } catch (SheafException e) {
            if (connection == null) {
                held.release();
            } else {
                connection.release();
            }
            throw SqlErrors.translate(e);
        }
    }

    JdbcUrl url() {
        return url;
    }

    void checkOpen() throws SQLException {
        if (isClosed()) {
            throw new SQLNonTransientConnectionException("The connection is closed", "08003");
        }
    }

    Session session() throws SQLException {
        checkOpen();
        return session;
    }

    <T> T ask(Function<Session, T> question) throws SQLException {
        checkOpen();
        return SqlErrors.translating(() -> question.apply(session));
    }

    private void tell(Consumer<Session> command) throws SQLException {
        checkOpen();
        SqlErrors.run(() -> command.accept(session));
    }

    Script parse(String sql) throws SQLException {
        return ask(open -> open.parse(sql));
    }

    @Override
    @Nullable
    Object wrapped(Class<?> type) {
        return type == Session.class ? session : null;
    }

    @Override
    public Statement createStatement() throws SQLException {
        checkOpen();
        return new SheafStatement(this);
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return new SheafPreparedStatement(this, sql);
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        checkOpen();
        return new SheafDatabaseMetaData(this);
    }

    @Override
    public String nativeSQL(String sql) throws SQLException {
        return Escapes.translate(sql);
    }

    @Override
    public void setAutoCommit(boolean autoCommit) throws SQLException {
        tell(open -> open.setAutoCommit(autoCommit));
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        return ask(Session::isAutoCommit);
    }

    @Override
    public void commit() throws SQLException {
        requireManualCommit("commit");
        tell(Session::commit);
    }

    @Override
    public void rollback() throws SQLException {
        requireManualCommit("roll back");
        tell(Session::rollback);
    }

    private void requireManualCommit(String action) throws SQLException {
        if (getAutoCommit()) {
            throw new SQLException("Cannot " + action + " while auto-commit is on", "25P01");
        }
    }

    static boolean supportsIsolation(int level) {
        return level == TRANSACTION_READ_UNCOMMITTED
                || level == TRANSACTION_READ_COMMITTED
                || level == TRANSACTION_REPEATABLE_READ;
    }

    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        checkOpen();
        // Asking for no isolation is asking for the least.
        if (level != TRANSACTION_NONE && !supportsIsolation(level)) {
            throw SqlErrors.unsupported(
                    "the isolation level " + (level == TRANSACTION_SERIALIZABLE ? "SERIALIZABLE" : level)
                            + ": a transaction reads from a snapshot, which is REPEATABLE READ");
        }
        isolation = Math.max(level, TRANSACTION_READ_UNCOMMITTED);
    }

    @Override
    public int getTransactionIsolation() throws SQLException {
        checkOpen();
        return isolation;
    }

    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        tell(open -> open.setReadOnly(readOnly));
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        return ask(Session::isReadOnly);
    }

    /** Null is the schema in which a connection starts. */
    @Override
    public void setSchema(@Nullable String schema) throws SQLException {
        tell(open -> open.use(schema == null ? "main" : schema));
    }

    @Override
    public String getSchema() throws SQLException {
        return ask(Session::currentSchema);
    }

    @Override
    public boolean isValid(int timeoutSeconds) throws SQLException {
        SqlErrors.requireNotNegative(timeoutSeconds, "timeout");
        return !isClosed();
    }

    @Override
    public boolean isClosed() {
        return isReleased.get() || session.isClosed();
    }

    @Override
    public void abort(Executor executor) {
        if (!isReleased.getAndSet(true)) {
            executor.execute(this::release);
        }
    }

    @Override
    public void close() throws SQLException {
        if (!isReleased.getAndSet(true)) {
            SqlErrors.run(this::release);
        }
    }

    private void release() {
        try {
            session.close();
        } finally {
            held.release();
        }
    }
}
