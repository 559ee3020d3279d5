package dev.sheaf.exec.function;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a function's kernel directly, on rows of values that have its parameters' types. */
public record KernelRun(ScalarFunction function, CallSite call) {
    private static final long ATTEMPT_BYTES = 1 << 18;
    /** Of a call without constants. */
    public static KernelRun of(ScalarFunction function, Signature signature) {
        return new KernelRun(
                function,
                new CallSite(signature.parameters().stream().map(Argument::of).toList(), signature.result()));
    }

    public static KernelRun cast(DataType from, DataType to, boolean lenient) {
        return of(Casts.function(lenient), new Signature(List.of(from), to));
    }

    public static Scalar cast(Scalar value, DataType to) {
        return cast(value.type(), to, false).row(List.of(value));
    }

    public Scalar row(List<Scalar> arguments) {
        return rows(List.of(arguments), 1).getFirst();
    }

    /** Null if the row raises an error, or builds a value too large to be worth a test's time. */
    public @Nullable Scalar attempt(List<Scalar> arguments) {
        try {
            return rows(List.of(arguments), 1, new MemoryBudget(ATTEMPT_BYTES).reservation("Test"))
                    .getFirst();
        } catch (SheafException _) {
            return null;
        }
    }

    /** Runs one batch, with the rows {@code stride} positions apart and huge garbage between them. */
    public List<Scalar> rows(List<List<Scalar>> rows, int stride) {
        return rows(rows, stride, MemoryReservation.unbudgeted());
    }

    private List<Scalar> rows(List<List<Scalar>> rows, int stride, MemoryReservation memory) {
        int capacity = rows.size() * stride;
        var selection = new Selection().setCount(rows.size());
        Arrays.setAll(selection.rows(), i -> i * stride);
        var arguments = new FlatVector[call.arguments().size()];
        for (int column = 0; column < arguments.length; column++) {
            arguments[column] = FlatVector.allocate(call.type(column), capacity, memory);
            if (arguments[column] instanceof FixedVector fixed) {
                Arrays.fill(fixed.values(), Long.MIN_VALUE);
            }
            for (int row = 0; row < rows.size(); row++) {
                arguments[column].set(row * stride, rows.get(row).get(column));
            }
        }
        FlatVector result = FlatVector.allocate(call.result(), capacity, memory);
        function.kernel(call, memory).apply(arguments, selection, result);
        return IntStream.range(0, rows.size())
                .mapToObj(row -> result.get(row * stride, call.result()))
                .toList();
    }
}
