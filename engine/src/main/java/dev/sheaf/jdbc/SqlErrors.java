package dev.sheaf.jdbc;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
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
        String state = error.sqlState();
        if (error.kind() == ErrorKind.TIMEOUT) {
            return new SQLTimeoutException(message, state, error);
        }
        // JDBC assigns its subclasses by the class of the SQLSTATE.
        return switch (state.substring(0, 2)) {
            case "0A" -> new SQLFeatureNotSupportedException(message, state, error);
            case "21", "22" -> new SQLDataException(message, state, error);
            case "23" -> new SQLIntegrityConstraintViolationException(message, state, error);
            case "40" -> new SQLTransactionRollbackException(message, state, error);
            case "3F", "42" -> new SQLSyntaxErrorException(message, state, error);
            default -> new SQLException(message, state, error);
        };
    }

    static <T> T translating(Supplier<T> work) throws SQLException {
        try {
            return work.get();
        } catch (SheafException e) {
            throw translate(e);
        }
    }

    static void run(Runnable work) throws SQLException {
        try {
            work.run();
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
