package dev.sheaf.exec.stop;

import dev.sheaf.error.SheafException;

/**
 * Unwinds work from a {@link Checkpoint}. It is no {@link SheafException}, because code that tries something, such as
 * {@code TRY_CAST} or constant folding, catches those and carries on.
 */
public final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final SheafException reason;

    Stopped(SheafException reason) {
        super(reason.getMessage(), reason, false, false);
        this.reason = reason;
    }

    public SheafException reason() {
        return reason;
    }
}
