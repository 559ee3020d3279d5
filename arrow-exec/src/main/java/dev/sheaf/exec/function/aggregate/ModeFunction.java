package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code mode}: the most frequent value, and of several such the one that came first. */
record ModeFunction() implements CollectingFunction {
    @Override
    public String name() {
        return "mode";
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return Aggregates.ANY_VALUE.resolve(arguments);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new Frequencies(call.result(), memory) {
            @Override
            public void writeResults(int[] groups, int count, FlatVector results) {
                for (int i = 0; i < count; i++) {
                    int best = entriesOf(groups[i])
                            .reduce(-1, (first, later) -> first < 0 || countOf(later) > countOf(first) ? later : first);
                    results.set(i, best < 0 ? Scalar.nullOf(call.result()) : valueOf(best));
                }
            }
        };
    }
}
