package dev.sheaf.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** The base of the driver's objects. */
abstract class JdbcObject implements Wrapper {
    /** The object of the Java API that stands behind this one, if it has one of that class. */
    @Nullable
    Object wrapped(Class<?> type) throws SQLException {
        return null;
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        Object found = type.isInstance(this) ? this : wrapped(type);
        if (found == null) {
            throw SqlErrors.misuse(getClass().getSimpleName() + " is not a " + type.getName());
        }
        return type.cast(found);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(this) || wrapped(type) != null;
    }
}
