package dev.sheaf.exec.function.lambda;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Selection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function of a list, with the lambda that it runs. Its arguments are the list, the initial value if it takes one, and the
 * lambda's captures. A NULL list gives NULL, and the lambda sees only the elements of the rows that reach the call.
 */
public record LambdaFunction(Kind kind, Lambda lambda) implements ScalarFunction {
    /** What becomes of the lambda's results. Its last parameter, which is optional, is the element's position from 1. */
    public enum Kind {
        /** They are the new elements. */
        TRANSFORM,
        /** They choose the elements to keep. */
        FILTER,
        /** Each is the first parameter of the next run, starting with the first element. */
        REDUCE,
        /** The same, starting with an initial value. */
        FOLD;

        /** Where the captures start among a call's arguments. */
        public int firstCapture() {
            return this == FOLD ? 2 : 1;
        }
    }

    @Override
    public String name() {
        return switch (kind) {
            case TRANSFORM -> "list_transform";
            case FILTER -> "list_filter";
            case REDUCE, FOLD -> "list_reduce";
        };
    }

    /** It is made for one call, and never looked up. */
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return null;
    }

    @Override
    public Kernel kernel(CallSite call, MemoryReservation memory) {
        Kernel kernel = switch (kind) {
            case TRANSFORM -> new ListTransform(lambda, call, memory);
            case FILTER -> new ListFilter(lambda, call, memory);
            case REDUCE, FOLD -> new ListReduce(this, call, memory);
        };
        var present = new Selection();
        return (arguments, rows, result) -> {
            Selection lists = present.withoutNulls(rows, arguments[0]);
            for (int i = 0; lists.count() < rows.count() && i < rows.count(); i++) {
                if (arguments[0].isNull(rows.rows()[i])) {
                    result.setNull(rows.rows()[i]);
                }
            }
            kernel.apply(arguments, lists, result);
        };
    }

    @Override
    public boolean canFail(CallSite call) {
        return kind == Kind.REDUCE || lambda.body().canFail();
    }

    /** A captured value may be NULL. */
    @Override
    public boolean isStrict() {
        return false;
    }

    @Override
    public boolean isVolatile() {
        return lambda.body().isVolatile();
    }

    @Override
    public String format(List<String> arguments) {
        var shown = new ArrayList<>(arguments.subList(0, kind.firstCapture()));
        shown.add(1, lambda.format(arguments.subList(kind.firstCapture(), arguments.size())));
        return name() + "(" + String.join(", ", shown) + ")";
    }

    /** Unlike an enum's, the same in every run. */
    @Override
    public int hashCode() {
        return 31 * name().hashCode() + lambda.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof LambdaFunction other && kind == other.kind && lambda.equals(other.lambda);
    }
}
