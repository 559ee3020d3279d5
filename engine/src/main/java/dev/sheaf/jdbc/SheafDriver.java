package dev.sheaf.jdbc;

import dev.sheaf.Sheaf;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Connects to {@code jdbc:sheaf:}, which is a new private database each time, and to {@code jdbc:sheaf:mem:NAME} or
 * the folder {@code jdbc:sheaf:PATH}, each of which is one database for the whole JVM until its last connection closes.
 * Properties go to {@link dev.sheaf.Session#configure}.
 */
public final class SheafDriver implements Driver {
    static final int MAJOR_VERSION = 0;
    static final int MINOR_VERSION = 1;

    static {
        try {
            DriverManager.registerDriver(new SheafDriver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        JdbcUrl address = JdbcUrl.parse(url);
        return SheafConnection.open(HeldDatabase.open(address), address, properties);
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(JdbcUrl.PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
        return Sheaf.settingNames().stream()
                .map(name -> new DriverPropertyInfo(name, null))
                .toArray(DriverPropertyInfo[]::new);
    }

    @Override
    public int getMajorVersion() {
        return MAJOR_VERSION;
    }

    @Override
    public int getMinorVersion() {
        return MINOR_VERSION;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw SqlErrors.unsupported("Driver.getParentLogger");
    }
}
