package dev.sheaf.promql.kernel;

import dev.sheaf.exec.memory.MemoryReservation;
import java.util.Arrays;

/** What a {@link RangeFunction} sees of one series at one step. A kernel refills one instance for all its rows. */
final class SampleWindow {
    /** Those in {@code (start, end]}. */
    final Samples samples = new Samples();
    /** The function's scalar arguments at this step, in their order. */
    final double[] parameters = new double[2];

    final Quantiles quantiles;
    private final double[] state = new double[Reduction.MAX_WIDTH];
    /** Whether a counter was reset among the samples. Knowing it spares most windows a pass over them. */
    boolean falls;

    long start;
    long end;
    /** The step's own time, which differs from the end under {@code offset} and {@code @}. */
    long time;

    SampleWindow(MemoryReservation memory) {
        quantiles = new Quantiles(memory);
    }

    double reduce(Reduction reduction) {
        Arrays.fill(state, 0);
        for (int i = 0; i < samples.size(); i++) {
            reduction.add(state, 0, samples.value(i));
        }
        return reduction.result(state, 0);
    }

    /** The time in seconds of the last sample that equals the reduction of them all. */
    double timeOf(Reduction extreme) {
        double value = reduce(extreme);
        int index = samples.size() - 1;
        while (!Double.isNaN(value) && samples.value(index) != value) {
            index--;
        }
        return Samples.seconds(samples.time(index));
    }
}
