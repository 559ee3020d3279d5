package dev.sheaf.promql.kernel;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.aggregate.BytesAccumulator;
import dev.sheaf.exec.function.aggregate.CollectingFunction;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/**
 * The aggregate of {@code (time, value)} that gives a group's {@link Samples} in time order. It skips NULL values.
 *
 * @param isSeries whether a time has only one value, so that a repeated sample counts once
 */
public record CollectSamples(String name, boolean isSeries, boolean keepsMarkers) implements CollectingFunction {
    public static final CollectSamples SAMPLES = new CollectSamples("samples", true, false);
    public static final CollectSamples SAMPLES_AND_MARKERS = new CollectSamples("samples_and_markers", true, true);
    /** Every pair, whose first member may be any integer. */
    public static final CollectSamples PAIRS = new CollectSamples("pairs", false, true);

    @Override
    public Signature resolve(List<Argument> arguments) {
        return new Signature(List.of(arguments.getFirst().type(), DataType.DOUBLE), DataType.BLOB);
    }

    @Override
    public boolean canFail(CallSite call) {
        return isSeries;
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new BytesAccumulator(memory) {
            private final Selection present = new Selection();
            private final byte[] sample = new byte[Samples.BYTES];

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
                    long bits = values[valueIds[row]];
                    if (keepsMarkers || bits != Samples.STALE) {
                        Samples.write(sample, 0, times[timeIds[row]], bits);
                        bytes.append(groups[row], sample, 0, sample.length);
                    }
                }
            }

            @Override
            public void writeResults(int[] groups, int count, FlatVector results) {
                var samples = new Samples();
                for (int i = 0; i < count; i++) {
                    byte[] data = bytes.data(groups[i]);
                    int length = bytes.length(groups[i]);
                    if (isAscending(samples.open(data, 0, length))) {
                        ((BytesVector) results).set(i, data, 0, length);
                        continue;
                    }
                    try (MemoryReservation scratch = memory.sibling()) {
                        byte[] sorted = SampleSorter.sorted(data, length, scratch);
                        ((BytesVector) results).set(i, sorted, 0, isSeries ? removeRepeats(sorted) : length);
                    }
                }
            }
        };
    }

    private static boolean isAscending(Samples samples) {
        for (int i = 1; i < samples.size(); i++) {
            if (samples.time(i - 1) >= samples.time(i)) {
                return false;
            }
        }
        return true;
    }

    /** Compacts one or more sorted samples in place, and returns their new length in bytes. */
    private static int removeRepeats(byte[] sorted) {
        Samples samples = new Samples().open(sorted, 0, sorted.length);
        int kept = 1;
        for (int i = 1; i < samples.size(); i++) {
            if (samples.time(i) != samples.time(kept - 1)) {
                Samples.write(sorted, kept++ * Samples.BYTES, samples.time(i), samples.bits(i));
            } else if (samples.bits(i) != samples.bits(kept - 1)) {
                throw KernelErrors.data("A series has two different samples at "
                        + Scalar.ofLong(DataType.TIMESTAMP, samples.time(i))
                        + ". Only columns of text, whole numbers and booleans are labels:"
                        + " cast any other that tells series apart to VARCHAR");
            }
        }
        return kept * Samples.BYTES;
    }
}
