package dev.sheaf.jdbc;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.error.SheafException;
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
 * Opens a fresh in-memory session for each connection to {@code jdbc:sheaf:}. A property that has the name of a setting
 * sets it; the others, such as the user and password that tools send, mean nothing here.
 */
public final class SheafDriver implements Driver {
    static final String URL = "jdbc:sheaf:";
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
        if (!url.equals(URL)) {
            throw new SQLException(
                    "Cannot open " + url + ": a session is in memory, so the URL is just " + URL, "08001");
        }
        var database = new ClientContext();
        try {
            for (Setting<?> setting : Setting.ALL) {
                String value = properties == null ? null : properties.getProperty(setting.name());
                if (value != null) {
                    database.set(setting.name(), value);
                }
            }
            return new SheafConnection(database);
        } catch (SheafException e) {
            database.close();
            throw SqlErrors.translate(e);
        }
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(URL);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
        return Setting.ALL.stream()
                .map(setting -> new DriverPropertyInfo(setting.name(), null))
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
