package dev.sheaf.promql.kernel;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BLOB;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMP_NS;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;

/** The functions that read {@link Samples} and their times. */
public final class SampleFunctions {
    public static final Overload TIMES = column("times", TIMESTAMP, 0);
    public static final Overload VALUES = column("values", DOUBLE, 1);

    public static final Overload COMMON = function("common", "The samples of one series at times that another has too.")
            .takes(BLOB, BLOB)
            .returns(BLOB)
            .neverFails()
            .kernel(Kernels.perRow(SampleFunctions::common));

    public static final Overload SECONDS = function("epoch_seconds", "The seconds since 1970.")
            .takes(TIMESTAMP)
            .returns(DOUBLE)
            .neverFails()
            .kernel(Kernels.mapLong(micros -> Double.doubleToRawLongBits(Samples.seconds(micros))));

    public static final Overload CEILING_MICROS = function(
                    "ceiling_micros", "Rounds up, which keeps a sample in the windows that it was in.")
            .takes(TIMESTAMP_NS)
            .returns(TIMESTAMP)
            .neverFails()
            .increasing()
            .kernel(Kernels.mapLong(nanos -> Math.ceilDiv(nanos, 1000)));

    public static final Overload EDGES_BEFORE = function(
                    "edges_before",
                    "Of edges from an origin at an interval, how many precede a time. Negative before the origin.")
            .takes(TIMESTAMP, BIGINT, TIMESTAMP)
            .returns(BIGINT)
            .neverFails()
            .increasingIn(2)
            .kernel(Kernels.longPerRow(SampleFunctions::edgesBefore));

    public static final Overload QUANTILE = quantile("quantile", Quantiles::of);
    public static final Overload HISTOGRAM_QUANTILE = quantile("histogram_quantile", Quantiles::ofHistogram);

    /** Every window lies within this distance of 1970, and a time within it can be subtracted from another. */
    private static final long HORIZON = Long.MAX_VALUE / 2;

    private SampleFunctions() {}

    private interface Picker {
        double pick(Quantiles quantiles, Samples samples, double quantile);
    }

    private static Overload column(String name, DataType type, int word) {
        return function(name, "One word of each sample, as a list.")
                .takes(BLOB)
                .returns(DataType.list(type))
                .neverFails()
                .kernel((arguments, selection, result) -> {
                    var samples = new Samples();
                    var lists = (ListVector) result;
                    int[] rows = selection.rows();
                    int total = 0;
                    for (int i = 0; i < selection.count(); i++) {
                        total = Math.addExact(
                                total, samples.open(arguments[0], rows[i]).size());
                    }
                    int at = lists.allocateStretch(total);
                    for (int i = 0; i < selection.count(); i++) {
                        lists.starts()[rows[i]] = at;
                        lists.lengths()[rows[i]] =
                                samples.open(arguments[0], rows[i]).size();
                        samples.copyWords(word, Kernels.longs(lists.elements()), at);
                        at += samples.size();
                    }
                });
    }

    private static Overload quantile(String name, Picker picker) {
        return function(name, "A quantile of one or more pairs.")
                .takes(BLOB, DOUBLE)
                .returns(DOUBLE)
                .neverFails()
                .kernelWith((_, memory) -> {
                    var samples = new Samples();
                    var quantiles = new Quantiles(memory);
                    return Kernels.longPerRow((arguments, row) -> Double.doubleToLongBits(picker.pick(
                            quantiles, samples.open(arguments[0], row), Kernels.doubleAt(arguments[1], row))));
                });
    }

    private static void common(FlatVector[] arguments, int row, FlatVector result) {
        Samples own = new Samples().open(arguments[0], row);
        Samples other = new Samples().open(arguments[1], row);
        var blobs = (BytesVector) result;
        int start = blobs.allocate(row, Math.min(own.size(), other.size()) * Samples.BYTES);
        byte[] data = blobs.data();
        int length = 0;
        for (int left = 0, right = 0; left < own.size() && right < other.size(); ) {
            long time = own.time(left);
            long otherTime = other.time(right);
            if (time == otherTime) {
                Samples.write(data, start + length, time, own.bits(left));
                length += Samples.BYTES;
            }
            left += time <= otherTime ? 1 : 0;
            right += otherTime <= time ? 1 : 0;
        }
        blobs.lengths()[row] = length;
    }

    private static long edgesBefore(FlatVector[] arguments, int row) {
        long time = Math.clamp(Kernels.longs(arguments[2])[row], -HORIZON, HORIZON);
        return Math.ceilDiv(time - Kernels.longs(arguments[0])[row], Kernels.longs(arguments[1])[row]);
    }
}
