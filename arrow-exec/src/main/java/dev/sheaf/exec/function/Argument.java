package dev.sheaf.exec.function;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import org.jspecify.annotations.Nullable;

/** What is known of an argument before any row is read. */
public record Argument(DataType type, @Nullable Scalar constant) {
    public static Argument of(DataType type) {
        return new Argument(type, null);
    }

    public static Argument of(Scalar constant) {
        return new Argument(constant.type(), constant);
    }
}
