package dev.sheaf.error;

import org.jspecify.annotations.Nullable;

/** A failed statement. The first line of the message names the cause, and the session stays usable. */
public final class SheafException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorKind kind;
    private final String sqlState;

    public SheafException(ErrorKind kind, String message) {
        this(kind, message, null);
    }

    /** One that restates a {@code cause} of the same kind keeps its SQLSTATE. */
    public SheafException(ErrorKind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
        this.sqlState =
                cause instanceof SheafException first && first.kind == kind ? first.sqlState : SqlState.codeOf(kind);
    }

    public SheafException(SqlState state, String message) {
        this(state, message, null);
    }

    public SheafException(SqlState state, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = state.kind();
        this.sqlState = state.code();
    }

    /** The five characters by which PostgreSQL knows this failure, such as {@code 23505} for a duplicate key. */
    public String sqlState() {
        return sqlState;
    }

    public ErrorKind kind() {
        return kind;
    }
}
