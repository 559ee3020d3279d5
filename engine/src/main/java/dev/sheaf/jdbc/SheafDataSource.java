package dev.sheaf.jdbc;

import dev.sheaf.Database;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Gives connections to one database, and keeps it open between them: from the first until {@link #close}. Without a
 * name or a folder in its URL, or a {@link Database}, the database is this data source's own. Thread-safe.
 */
public final class SheafDataSource extends JdbcObject implements DataSource, AutoCloseable {
    private JdbcUrl url = JdbcUrl.PRIVATE;
    private Properties properties = new Properties();
    private @Nullable HeldDatabase held;
    private boolean isClosed;
    private volatile @Nullable PrintWriter logWriter;
    private volatile int loginTimeout;

    public SheafDataSource() {}

    public SheafDataSource(String url) throws SQLException {
        this.url = JdbcUrl.parse(url);
    }

    /** Connects to a database that stays the application's to close. */
    public SheafDataSource(Database database) {
        held = HeldDatabase.borrow(database);
    }

    public synchronized String getUrl() {
        return url.toString();
    }

    public synchronized void setUrl(String url) throws SQLException {
        if (held != null) {
            throw SqlErrors.misuse("The data source already has its database, so its URL cannot change");
        }
        this.url = JdbcUrl.parse(url);
    }

    /** The same as the URL {@code jdbc:sheaf:mem:NAME}. */
    public synchronized void setDatabaseName(String name) throws SQLException {
        var named = new JdbcUrl(name, null, url.parameters());
        setUrl(named.toString());
        url = named;
    }

    public synchronized @Nullable String getDatabaseName() {
        return url.name();
    }

    /** The properties of each later connection, as the driver takes them. */
    public synchronized void setProperties(Properties properties) {
        this.properties = JdbcUrl.PRIVATE.over(properties);
    }

    /** Pools set this on every data source. Sheaf has no users. */
    public void setUser(@Nullable String user) {}

    /** See {@link #setUser}. */
    public void setPassword(@Nullable String password) {}

    @Override
    public Connection getConnection() throws SQLException {
        HeldDatabase database;
        JdbcUrl address;
        Properties given;
        synchronized (this) {
            database = database().hold();
            address = url;
            given = properties;
        }
        return SheafConnection.open(database, address, given);
    }

    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        return getConnection();
    }

    private HeldDatabase database() throws SQLException {
        if (isClosed) {
            throw new SQLNonTransientConnectionException("The data source is closed", "08001");
        }
        if (held == null) {
            held = HeldDatabase.open(url);
        }
        return held;
    }

    @Override
    synchronized @Nullable Object wrapped(Class<?> type) throws SQLException {
        return type == Database.class ? database().database() : null;
    }

    /** Gives no more connections. Those that are open keep the database until they close. */
    @Override
    public void close() {
        HeldDatabase database;
        synchronized (this) {
            database = held;
            held = null;
            isClosed = true;
        }
        if (database != null) {
            database.release();
        }
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter writer) {
        logWriter = writer;
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    @Override
    public void setLoginTimeout(int seconds) {
        loginTimeout = seconds;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw SqlErrors.unsupported("DataSource.getParentLogger");
    }
}
