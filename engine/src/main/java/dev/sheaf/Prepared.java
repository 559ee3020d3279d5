package dev.sheaf;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import org.jspecify.annotations.Nullable;

/**
 * One statement with parameters, written as {@code ?} or as {@code $1, $2, ...}. It is parsed once, and planned for each
 * execution with the values as literals of their own types. Immutable, and needs no closing.
 */
public final class Prepared {
    private final Script script;
    private final int parameterCount;

    Prepared(Script script) {
        this.script = script;
        this.parameterCount = script.parameterCount();
        if (script.statementCount() != 1) {
            throw new SheafException(
                    ErrorKind.INVALID, "Expected exactly one statement to prepare, but got " + script.statementCount());
        }
    }

    public int parameterCount() {
        return parameterCount;
    }

    /** Runs the statement with these values, of which null is NULL. A query streams, and fails when it is read. */
    public Result execute(@Nullable Object... values) {
        return script.with(values).execute(new CancelToken()).get(0);
    }

    /** The query with these values, to extend, to explain or to run in a batch. */
    public DataFrame query(@Nullable Object... values) {
        return script.with(values).query();
    }
}
