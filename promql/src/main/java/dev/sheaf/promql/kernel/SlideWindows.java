package dev.sheaf.promql.kernel;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;

/**
 * Slides a function's window over one series, and gives as {@link Samples} the steps that have a result. Its arguments
 * are the series' samples, the number of the first step to evaluate, and the function's parameters, each a DOUBLE or the
 * samples of all steps. A window that ends in a staleness marker has no result.
 */
public record SlideWindows(RangeFunction function, StepWindows windows) implements ScalarFunction {
    /** How many steps one call evaluates. It bounds the results of a batch of series. */
    public static final int STEPS_PER_CALL = 256;

    private static final int FIRST_PARAMETER = 2;
    private static final int SAMPLES_PER_CHECKPOINT = 1 << 17;

    @Override
    public String name() {
        return function.functionName() + windows;
    }

    @Override
    public Signature resolve(List<Argument> arguments) {
        return new Signature(arguments.stream().map(Argument::type).toList(), DataType.BLOB);
    }

    @Override
    public boolean canFail(CallSite call) {
        return function == RangeFunction.DOUBLE_EXPONENTIAL_SMOOTHING;
    }

    @Override
    public Kernel kernel(CallSite call, MemoryReservation memory) {
        return Kernels.perRow(new Slider(this, memory));
    }

    private static final class Slider implements Kernels.RowFunction {
        private final RangeFunction function;
        private final StepWindows windows;
        private final SampleWindow window;
        private final Samples series = new Samples();
        private final Samples parameter = new Samples();
        private final byte[] results;
        private int samplesSinceCheckpoint;

        Slider(SlideWindows call, MemoryReservation memory) {
            function = call.function;
            windows = call.windows;
            window = new SampleWindow(memory);
            results = memory.bytes(STEPS_PER_CALL * Samples.BYTES);
        }

        @Override
        public void apply(FlatVector[] arguments, int row, FlatVector result) {
            series.open(arguments[0], row);
            int firstStep = (int) Kernels.longs(arguments[1])[row];
            int endStep = Math.min(firstStep + STEPS_PER_CALL, windows.steps().count());
            boolean repeats = windows.isPinned() && function.parameterCount() == 0;
            int length = 0;
            int from = 0;
            int to = 0;
            int searched = 0;
            int lastFall = 0;
            double value = 0;
            for (int step = firstStep; step < endStep; step++) {
                window.time = windows.steps().time(step);
                window.end = windows.end(step);
                window.start = window.end - windows.range();
                from = series.countUntil(window.start, from);
                to = series.countUntil(window.end, Math.max(from, to));
                if (to - from < function.minimumSamples() || series.bits(to - 1) == Samples.STALE) {
                    continue;
                }
                if (!repeats || length == 0) {
                    window.samples.openSlice(series, from, to);
                    if (function.readsCounter()) {
                        lastFall = series.lastFall(Math.max(searched, from + 1), to, lastFall);
                        searched = to;
                        window.falls = lastFall > from;
                    }
                    readParameters(arguments, row, step);
                    value = evaluate();
                }
                Samples.write(results, length, window.time, Double.doubleToLongBits(value));
                length += Samples.BYTES;
            }
            ((BytesVector) result).set(row, results, 0, length);
        }

        /** Overlapping windows make a batch's work far larger than the batch. */
        private double evaluate() {
            samplesSinceCheckpoint += window.samples.size();
            if (samplesSinceCheckpoint > SAMPLES_PER_CHECKPOINT) {
                samplesSinceCheckpoint = 0;
                Checkpoint.pass();
            }
            return function.apply(window);
        }

        private void readParameters(FlatVector[] arguments, int row, int step) {
            for (int i = FIRST_PARAMETER; i < arguments.length; i++) {
                window.parameters[i - FIRST_PARAMETER] = arguments[i] instanceof FixedVector constant
                        ? constant.getDouble(row)
                        : parameter.open(arguments[i], row).value(step);
            }
        }
    }
}
