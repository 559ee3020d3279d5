package dev.sheaf.exec.function;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A resolved call, whose arguments already have the types of its {@link Signature}. */
public record CallSite(List<Argument> arguments, DataType result) {
    public DataType type(int argument) {
        return arguments.get(argument).type();
    }

    public @Nullable Scalar constant(int argument) {
        return arguments.get(argument).constant();
    }
}
