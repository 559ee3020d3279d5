package dev.sheaf.promql.kernel;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.aggregate.CollectingFunction;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/**
 * The aggregate that makes one series of several {@link Samples}, with one value at each time. Of different values the
 * greatest counts, where NaN is below every number and a staleness marker below that, so the rows' order never matters.
 *
 * @param refusesConflicts whether different values are an error instead
 */
public record MergeSamples(boolean keepsMarkers, boolean refusesConflicts) implements CollectingFunction {
    @Override
    public String name() {
        return keepsMarkers ? "series_with_markers" : "series";
    }

    @Override
    public Signature resolve(List<Argument> arguments) {
        return new Signature(List.of(DataType.BLOB), DataType.BLOB);
    }

    @Override
    public boolean canFail(CallSite call) {
        return refusesConflicts;
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new SamplesAccumulator(memory) {
            @Override
            public void add(int[] groups, Vector[] arguments, Selection selection) {
                merge(groups, arguments, selection);
            }

            @Override
            int keep(Samples sorted, byte[] data, int start) {
                return choose(sorted, data, start);
            }
        };
    }

    /** Leaves one sample for each time. */
    private int choose(Samples sorted, byte[] data, int start) {
        int kept = 0;
        for (int next = 0; next < sorted.size(); ) {
            long time = sorted.time(next);
            long bits = sorted.bits(next++);
            while (next < sorted.size() && sorted.time(next) == time) {
                bits = winner(time, bits, sorted.bits(next++));
            }
            if (keepsMarkers || bits != Samples.STALE) {
                Samples.write(data, start + kept++ * Samples.BYTES, time, bits);
            }
        }
        return kept;
    }

    private long winner(long time, long first, long second) {
        if (first == second || first == Samples.STALE || second == Samples.STALE) {
            return first == Samples.STALE ? second : first;
        }
        if (refusesConflicts) {
            throw KernelErrors.data("A series has two different samples at "
                    + Scalar.ofLong(DataType.TIMESTAMP, time)
                    + ". Only columns of text, whole numbers and booleans are labels:"
                    + " cast any other that tells series apart to VARCHAR");
        }
        double left = Double.longBitsToDouble(first);
        double right = Double.longBitsToDouble(second);
        return Double.isNaN(left) || (!Double.isNaN(right) && Double.compare(left, right) < 0) ? second : first;
    }
}
