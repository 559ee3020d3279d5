package dev.sheaf.jdbc;

import dev.sheaf.error.SheafException;
import dev.sheaf.physical.runtime.Failures;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.util.function.Supplier;

/** Errors as JDBC's exception classes, with PostgreSQL's SQLSTATE codes. */
final class SqlErrors {
    private static final String NOT_SUPPORTED = "0A000";

    private SqlErrors() {}

    static SQLException translate(SheafException error) {
        String message = error.getMessage();
        return switch (error.kind()) {
            case CONFLICT -> new SQLTransactionRollbackException(message, "40001", error);
            case SYNTAX -> new SQLSyntaxErrorException(message, "42601", error);
            case NAME, INVALID -> new SQLSyntaxErrorException(message, "42000", error);
            case UNSUPPORTED -> new SQLFeatureNotSupportedException(message, NOT_SUPPORTED, error);
            case DATA -> new SQLDataException(message, "22000", error);
            case FILE -> new SQLException(message, "58030", error);
            case RESOURCE -> new SQLException(message, "53000", error);
            case CANCELLED -> new SQLException(message, "57014", error);
            case TIMEOUT -> new SQLTimeoutException(message, "57014", error);
            case EXTENSION -> new SQLException(message, "38000", error);
            case INTERNAL -> new SQLException(message, "XX000", error);
        };
    }

    static <T> T translating(Supplier<T> work) throws SQLException {
        try {
            return Failures.guard(work);
        } catch (SheafException e) {
            throw translate(e);
        }
    }

    static SQLFeatureNotSupportedException unsupported(String feature) {
        return new SQLFeatureNotSupportedException("Sheaf does not support " + feature, NOT_SUPPORTED);
    }

    /** A call that is out of place, or has a bad argument. */
    static SQLException misuse(String message) {
        return new SQLException(message, "55000");
    }

    static long requireNotNegative(long value, String what) throws SQLException {
        if (value < 0) {
            throw misuse("The " + what + " cannot be negative: " + value);
        }
        return value;
    }
}
