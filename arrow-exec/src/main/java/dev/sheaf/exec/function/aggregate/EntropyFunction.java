package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code entropy}: Shannon's, in bits, of how often each value occurs. As in DuckDB it is 0 without values. */
record EntropyFunction() implements CollectingFunction {
    @Override
    public String name() {
        return "entropy";
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return arguments.size() == 1
                ? new Signature(List.of(arguments.getFirst().type()), DataType.DOUBLE)
                : null;
    }

    @Override
    public Scalar emptyResult(CallSite call) {
        return Scalar.ofDouble(DataType.DOUBLE, 0);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new Frequencies(call.type(0), memory) {
            @Override
            public void writeResults(int[] groups, int count, FlatVector results) {
                for (int i = 0; i < count; i++) {
                    double total = (double)
                            entriesOf(groups[i]).mapToLong(this::countOf).sum();
                    double nats = entriesOf(groups[i])
                            .mapToDouble(entry -> (double) countOf(entry))
                            .map(occurrences -> occurrences / total * Math.log(total / occurrences))
                            .sum();
                    ((FixedVector) results).setDouble(i, nats / Math.log(2));
                }
            }
        };
    }
}
