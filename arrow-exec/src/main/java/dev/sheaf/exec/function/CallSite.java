package dev.sheaf.exec.function;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A resolved call, whose arguments already have the types of its {@link Signature}. */
public record CallSite(List<Argument> arguments, DataType result) {
    public DataType type(int argument) {
        return arguments.get(argument).type();
    }

    /** Whether an integer argument is a constant, and one that passes {@code test}. */
    public boolean isConstant(int argument, LongPredicate test) {
        Scalar value = constant(argument);
        return value != null && !value.isNull() && test.test(value.low());
    }

    public @Nullable Scalar constant(int argument) {
        return arguments.get(argument).constant();
    }
}
