package dev.sheaf.jdbc;

import dev.sheaf.engine.Database;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Executor;

/** One session. It is always in auto-commit mode: each statement is atomic, and there are no transactions. */
final class SheafConnection extends ConnectionDefaults {
    private final Database database;
    private volatile boolean isClosed;

    SheafConnection(Database database) {
        this.database = database;
    }

    Database database() throws SQLException {
        if (isClosed) {
            throw new SQLException("The connection is closed", "08003");
        }
        return database;
    }

    @Override
    public Statement createStatement() throws SQLException {
        return new SheafStatement(this, database());
    }

    @Override
    public Statement createStatement(int type, int concurrency) throws SQLException {
        if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
            throw SqlErrors.unsupported("scrollable or updatable result sets");
        }
        return createStatement();
    }

    @Override
    public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        setHoldability(holdability);
        return createStatement(type, concurrency);
    }

    @Override
    public void setHoldability(int holdability) throws SQLException {
        if (holdability != getHoldability()) {
            throw SqlErrors.unsupported("closing result sets at commit");
        }
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        return new SheafDatabaseMetaData(this, database());
    }

    @Override
    public String nativeSQL(String sql) {
        return sql;
    }

    @Override
    public void setAutoCommit(boolean autoCommit) throws SQLException {
        if (!autoCommit) {
            throw SqlErrors.unsupported("transactions, so auto-commit must stay on");
        }
    }

    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        if (level != TRANSACTION_NONE) {
            throw SqlErrors.unsupported("transactions, so there is no isolation level to set");
        }
    }

    @Override
    public boolean isValid(int timeoutSeconds) throws SQLException {
        SqlErrors.requireNotNegative(timeoutSeconds, "timeout");
        return !isClosed;
    }

    @Override
    public boolean isClosed() {
        return isClosed;
    }

    @Override
    public void abort(Executor executor) {
        isClosed = true;
        executor.execute(database::close);
    }

    @Override
    public void close() {
        isClosed = true;
        database.close();
    }
}
