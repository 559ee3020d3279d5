package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedKeys;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.datasketches.hash.XxHash;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;
import org.apache.datasketches.hll.TgtHllType;
import org.jspecify.annotations.Nullable;

/** {@code approx_distinct}, by HyperLogLog. Its 2^14 registers give a standard error of about 0.8%. */
record ApproxDistinctFunction(String name) implements CollectingFunction {
    private static final int REGISTER_BITS = 14;

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return arguments.size() == 1 ? Aggregates.COUNT.resolve(arguments) : null;
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new Registers(call.type(0), memory);
    }

    @Override
    public Scalar emptyResult(CallSite call) {
        return Aggregates.COUNT.emptyResult(call);
    }

    @Override
    public boolean ignoresDuplicates() {
        return true;
    }

    private static final class Registers extends SketchAccumulator<HllUnion> {
        private final DataType type;
        private final NestedWriter keys;

        Registers(DataType type, MemoryReservation memory) {
            super(1 << REGISTER_BITS, memory);
            this.type = type;
            keys = NestedWriter.ofKeys(memory);
        }

        @Override
        long wordOf(FlatVector values, int position) {
            return switch (values) {
                case BytesVector bytes ->
                    XxHash.hashByteArr(bytes.data(), bytes.starts()[position], bytes.lengths()[position], 0);
                case NestedVector nested -> {
                    keys.clear().addParts(nested, position, type);
                    yield XxHash.hashByteArr(keys.data(), 0, keys.length(), 0);
                }
                case FixedVector fixed ->
                    XxHash.hashLong(FixedKeys.low(fixed, position, type), FixedKeys.high(fixed, position, type));
            };
        }

        @Override
        HllUnion newSketch() {
            return new HllUnion(REGISTER_BITS);
        }

        @Override
        void update(HllUnion sketch, long word) {
            sketch.update(word);
        }

        @Override
        byte[] serialize(HllUnion sketch) {
            return sketch.getResult(TgtHllType.HLL_8).toCompactByteArray();
        }

        @Override
        void mergeInto(HllUnion sketch, byte[] serialized) {
            sketch.update(HllSketch.heapify(serialized));
        }

        /** The composite estimate, unlike the default one, does not depend on the order of the rows. */
        @Override
        Scalar estimate(HllUnion sketch) {
            return Scalar.ofLong(DataType.BIGINT, Math.round(sketch.getCompositeEstimate()));
        }

        @Override
        Scalar exactly(long[] words) {
            Arrays.sort(words);
            long distinct = IntStream.range(0, words.length)
                    .filter(i -> i == 0 || words[i] != words[i - 1])
                    .count();
            return Scalar.ofLong(DataType.BIGINT, distinct);
        }
    }
}
