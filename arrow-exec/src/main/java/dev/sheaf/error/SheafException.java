package dev.sheaf.error;

import org.jspecify.annotations.Nullable;

/** A failed statement. The first line of the message names the cause, and the session stays usable. */
public final class SheafException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorKind kind;

    public SheafException(ErrorKind kind, String message) {
        this(kind, message, null);
    }

    public SheafException(ErrorKind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public ErrorKind kind() {
        return kind;
    }
}
