package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.sketch.QuantileSketch;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code kll} and {@code ddsketch}, which give a {@link QuantileSketch} of numbers as a value. */
record SketchFunction(QuantileSketch.Kind kind) implements CollectingFunction {
    @Override
    public String name() {
        return kind.functionName();
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return arguments.size() == 1
                        && Parameters.isNumeric(arguments.getFirst().type())
                ? new Signature(List.of(DataType.DOUBLE), DataType.BLOB)
                : null;
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new Sketches(kind, memory);
    }

    private static final class Sketches extends SketchAccumulator<QuantileSketch> {
        private final QuantileSketch.Kind kind;

        Sketches(QuantileSketch.Kind kind, MemoryReservation memory) {
            super(QuantileSketch.BYTES, memory);
            this.kind = kind;
        }

        @Override
        long wordOf(FlatVector values, int position) {
            return ((FixedVector) values).values()[position];
        }

        @Override
        QuantileSketch newSketch() {
            return kind.empty();
        }

        @Override
        void update(QuantileSketch sketch, long word) {
            sketch.add(Double.longBitsToDouble(word));
        }

        @Override
        byte[] serialize(QuantileSketch sketch) {
            return sketch.toBytes();
        }

        @Override
        void mergeInto(QuantileSketch sketch, byte[] serialized) {
            sketch.merge(serialized);
        }

        @Override
        Scalar estimate(QuantileSketch sketch) {
            return sketch.isEmpty() ? Scalar.nullOf(DataType.BLOB) : Scalar.ofBytes(DataType.BLOB, sketch.toBytes());
        }

        @Override
        Scalar exactly(long[] words) {
            QuantileSketch sketch = newSketch();
            for (long word : words) {
                update(sketch, word);
            }
            return estimate(sketch);
        }
    }
}
