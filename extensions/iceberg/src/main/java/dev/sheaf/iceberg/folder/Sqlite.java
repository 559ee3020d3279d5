package dev.sheaf.iceberg.folder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.stop.Checkpoint;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/**
 * One connection to a SQLite file. Thread-safe: threads take turns. Waiting, for them or for another process, passes
 * checkpoints.
 */
final class Sqlite implements AutoCloseable {
    private static final long CHECKPOINT_MILLIS = 20;
    private static final long PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

    private final Path file;
    private final Connection connection;
    private final ReentrantLock lock = new ReentrantLock(true);

    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    Sqlite(Path file, boolean readOnly) {
        this.file = file;
        var config = new SQLiteConfig();
        config.setReadOnly(readOnly);
        config.setBusyTimeout(0);
        try {
            // As a URI, so that no character of the path is taken for an option.
            connection = config.createConnection("jdbc:sqlite:" + file.toUri());
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Runs a statement that gives no rows, or whose rows are not wanted. */
    void execute(String sql, @Nullable Object... parameters) {
        var _ = query(sql, _ -> true, parameters);
    }

    <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        return alone(() -> {
            while (true) {
                try {
                    return run(sql, reader, parameters);
                } catch (SQLException e) {
                    if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code) {
                        throw failure(e);
                    }
                    Checkpoint.pass();
                    LockSupport.parkNanos(PAUSE_NANOS);
                }
            }
        });
    }

    private <T> List<T> run(String sql, RowReader<T> reader, @Nullable Object[] parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            var values = new ArrayList<T>();
            if (statement.execute()) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        values.add(reader.read(rows));
                    }
                }
            }
            return values;
        }
    }

    /** Gives {@code work} one state of the file. */
    <T> T reading(Supplier<T> work) {
        return transaction("BEGIN", work);
    }

    /** Commits what {@code work} does, unless that throws. No other connection writes meanwhile. */
    <T> T writing(Supplier<T> work) {
        return transaction("BEGIN IMMEDIATE", work);
    }

    private <T> T transaction(String begin, Supplier<T> work) {
        return alone(() -> {
            execute(begin);
            try {
                T result = work.get();
                execute("COMMIT");
                return result;
            } catch (RuntimeException | Error e) {
                try {
                    execute("ROLLBACK");
                } catch (SheafException _) {
                    // After some failures SQLite has rolled back by itself.
                }
                throw e;
            }
        });
    }

    private <T> T alone(Supplier<T> work) {
        try {
            // An interrupt must not keep a transaction that has the connection from ending.
            if (lock.isHeldByCurrentThread()) {
                return work.get();
            }
            while (!lock.tryLock(CHECKPOINT_MILLIS, TimeUnit.MILLISECONDS)) {
                Checkpoint.pass();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SheafException(ErrorKind.CANCELLED, "The statement was cancelled", e);
        }
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    private SheafException failure(SQLException cause) {
        String message = "Cannot use " + file + ": " + cause.getMessage();
        return cause.getErrorCode() == SQLiteErrorCode.SQLITE_FULL.code
                ? new SheafException(SqlState.DISK_FULL, message, cause)
                : new SheafException(ErrorKind.FILE, message, cause);
    }

    @Override
    public void close() {
        lock.lock();
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            lock.unlock();
        }
    }
}
