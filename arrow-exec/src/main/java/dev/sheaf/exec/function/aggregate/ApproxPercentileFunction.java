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
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.datasketches.tdigest.TDigestDouble;
import org.jspecify.annotations.Nullable;

/** {@code approx_percentile_cont}, by a t-digest, of numbers. It takes the arguments that {@code exact} does. */
record ApproxPercentileFunction(PercentileFunction exact) implements CollectingFunction {
    private static final short COMPRESSION = 200;

    /** The digest's centroids and its buffer. */
    private static final int BYTES_PER_DIGEST = 24 << 10;

    @Override
    public String name() {
        return exact.name();
    }

    @Override
    public boolean takesDirection() {
        return exact.takesDirection();
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return !arguments.isEmpty() && Parameters.isNumeric(arguments.getFirst().type())
                ? exact.resolve(arguments)
                : null;
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new Digests(exact.percentiles(call.arguments()), call.result(), memory);
    }

    /** A digest interpolates, so it holds only the finite values. The others are counted at its two ends. */
    private static final class Digest {
        private final TDigestDouble finite = new TDigestDouble(COMPRESSION);

        /** The negative infinities, the positive ones, and the NaNs. */
        private final long[] extremes = new long[3];

        double at(double fraction) {
            long finiteCount = finite.getTotalWeight();
            double place = fraction * (finiteCount + Arrays.stream(extremes).sum() - 1) - extremes[0];
            if (place < 0) {
                return Double.NEGATIVE_INFINITY;
            }
            if (place > finiteCount - 1) {
                return place > finiteCount - 1 + extremes[1] ? Double.NaN : Double.POSITIVE_INFINITY;
            }
            return finite.getQuantile(place / Math.max(finiteCount - 1, 1));
        }
    }

    private static final class Digests extends SketchAccumulator<Digest> {
        private static final int HEADER_BYTES = 3 * Long.BYTES;

        private final List<Percentile> percentiles;
        private final DataType result;

        Digests(List<Percentile> percentiles, DataType result, MemoryReservation memory) {
            super(BYTES_PER_DIGEST, memory);
            this.percentiles = percentiles;
            this.result = result;
        }

        @Override
        long wordOf(FlatVector values, int position) {
            return FloatRanks.of(((FixedVector) values).values()[position]);
        }

        private static Scalar valueOf(long word) {
            return Scalar.ofLong(DataType.DOUBLE, FloatRanks.toBits(word));
        }

        @Override
        Digest newSketch() {
            return new Digest();
        }

        @Override
        void update(Digest sketch, long word) {
            double value = Double.longBitsToDouble(FloatRanks.toBits(word));
            if (Double.isFinite(value)) {
                sketch.finite.update(value);
            } else {
                sketch.extremes[Double.isNaN(value) ? 2 : value < 0 ? 0 : 1]++;
            }
        }

        @Override
        byte[] serialize(Digest sketch) {
            byte[] finite = sketch.finite.toByteArray();
            ByteBuffer buffer = ByteBuffer.allocate(HEADER_BYTES + finite.length);
            buffer.asLongBuffer().put(sketch.extremes);
            return buffer.put(HEADER_BYTES, finite).array();
        }

        @Override
        void mergeInto(Digest sketch, byte[] serialized) {
            ByteBuffer header = ByteBuffer.wrap(serialized);
            Arrays.setAll(sketch.extremes, i -> sketch.extremes[i] + header.getLong(i * Long.BYTES));
            sketch.finite.merge(
                    TDigestDouble.heapify(MemorySegment.ofArray(serialized).asSlice(HEADER_BYTES)));
        }

        @Override
        Scalar estimate(Digest sketch) {
            return Percentile.all(
                    percentiles,
                    result,
                    each -> Scalar.ofDouble(
                            DataType.DOUBLE, sketch.at(each.ascendingFraction().doubleValue())));
        }

        @Override
        Scalar exactly(long[] words) {
            Arrays.sort(words);
            return words.length == 0
                    ? Scalar.nullOf(result)
                    : Percentile.all(
                            percentiles,
                            result,
                            each -> each.interpolated(words.length, place -> valueOf(words[place])));
        }
    }
}
