package dev.sheaf.exec.expr;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.cast.Casts;
import org.jspecify.annotations.Nullable;

/** The properties of an operation itself, whatever its arguments do. */
public final class Operations {
    private Operations() {}

    /** The function that implements it, if it is a cast or an invocation. */
    public static @Nullable ScalarFunction function(Operation operation) {
        return switch (operation) {
            case Operation.Invoke(ScalarFunction function) -> function;
            case Operation.Cast(boolean lenient) -> Casts.function(lenient);
            default -> null;
        };
    }

    public static boolean canFail(Operation operation, CallSite call) {
        ScalarFunction function = function(operation);
        return function != null && function.canFail(call);
    }

    public static boolean countsCalls(Operation operation) {
        return operation instanceof Operation.Invoke(ScalarFunction function) && function.countsCalls();
    }

    public static boolean isVolatile(Operation operation) {
        return operation instanceof Operation.Variable
                || (operation instanceof Operation.Invoke(ScalarFunction function) && function.isVolatile());
    }
}
