package dev.sheaf.exec.function.cast;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.ScalarFunction;

/** CAST and TRY_CAST, as functions of one argument whose result type the call site gives. */
public final class Casts {
    private Casts() {}

    public static ScalarFunction function(boolean lenient) {
        throw new SheafException(ErrorKind.UNSUPPORTED, (lenient ? "TRY_CAST" : "CAST") + " is not supported");
    }
}
