package dev.sheaf.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** The base of the driver's objects, none of which wraps another. */
abstract class JdbcObject implements Wrapper {
    @Override
    public final <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw SqlErrors.misuse(getClass().getSimpleName() + " is not a " + type.getName());
        }
        return type.cast(this);
    }

    @Override
    public final boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
