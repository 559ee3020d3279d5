package dev.sheaf.promql.kernel;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.aggregate.CollectingFunction;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/**
 * The aggregate of {@code (time, value)} that gives a group's {@link Samples} in time order, repeats included. It skips
 * NULLs. Any integer may stand for the time.
 */
public record CollectSamples() implements CollectingFunction {
    @Override
    public String name() {
        return "samples";
    }

    @Override
    public Signature resolve(List<Argument> arguments) {
        return new Signature(List.of(arguments.getFirst().type(), DataType.DOUBLE), DataType.BLOB);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new SamplesAccumulator(memory) {
            private final Selection present = new Selection();

            @Override
            public void add(int[] groups, Vector[] arguments, Selection selection) {
                Selection timed = present.withoutNulls(selection, arguments[0]);
                Selection valued = present.withoutNulls(timed, arguments[1]);
                long[] times = Kernels.longs(arguments[0].base());
                long[] values = Kernels.longs(arguments[1].base());
                int[] timeIds = arguments[0].ids();
                int[] valueIds = arguments[1].ids();
                int[] rows = valued.rows();
                for (int i = 0; i < valued.count(); i++) {
                    int row = rows[i];
                    int at = bytes.extend(groups[row], Samples.BYTES);
                    Samples.write(bytes.data(groups[row]), at, times[timeIds[row]], values[valueIds[row]]);
                }
            }
        };
    }
}
