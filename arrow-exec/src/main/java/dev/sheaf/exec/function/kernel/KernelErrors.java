package dev.sheaf.exec.function.kernel;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.type.DataType;

/** The errors that values raise in more than one function. */
public final class KernelErrors {
    private KernelErrors() {}

    public static SheafException data(String message) {
        return new SheafException(ErrorKind.DATA, message);
    }

    public static SheafException divisionByZero() {
        return new SheafException(SqlState.DIVISION_BY_ZERO, "Division by zero");
    }

    public static SheafException overflow(String computation, DataType type) {
        return new SheafException(SqlState.OUT_OF_RANGE, "Overflow: " + computation + " is out of range for " + type);
    }
}
