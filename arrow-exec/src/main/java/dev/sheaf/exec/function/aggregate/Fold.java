package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The aggregates that combine 64-bit values by one associative operation, so that their state is their result. */
enum Fold {
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    PRODUCT;

    AggregateFunction function() {
        return new Folding(this);
    }

    private long combine(long left, long right) {
        return switch (this) {
            case BIT_AND -> left & right;
            case BIT_OR -> left | right;
            case BIT_XOR -> left ^ right;
            case PRODUCT -> Double.doubleToRawLongBits(Double.longBitsToDouble(left) * Double.longBitsToDouble(right));
        };
    }

    record Folding(Fold operation) implements AggregateFunction {
        @Override
        public String name() {
            return operation.name().toLowerCase(Locale.ROOT);
        }

        @Override
        public @Nullable Signature resolve(List<Argument> arguments) {
            if (arguments.size() != 1
                    || !Parameters.isNumeric(arguments.getFirst().type())) {
                return null;
            }
            DataType input = arguments.getFirst().type();
            DataType type = operation == PRODUCT ? DataType.DOUBLE : input.isNumeric() ? input : DataType.INTEGER;
            return operation == PRODUCT || type.isInteger() ? new Signature(List.of(type), type) : null;
        }

        @Override
        public List<DataType> stateTypes(CallSite call) {
            return List.of(call.result());
        }

        @Override
        public Accumulator accumulator(CallSite call, MemoryReservation memory) {
            return new Folded(operation, memory);
        }

        @Override
        public boolean canFail(CallSite call) {
            return false;
        }
    }

    private static final class Folded implements RowAccumulator {
        private final Fold operation;
        private final MemoryReservation memory;
        private final Selection present = new Selection();
        private long[] folded = {};
        private boolean[] seen = {};

        Folded(Fold operation, MemoryReservation memory) {
            this.operation = operation;
            this.memory = memory;
        }

        @Override
        public void ensureGroups(int count) {
            folded = memory.grow(folded, count);
            seen = memory.grow(seen, count);
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection selection) {
            Selection candidates = present.withoutNulls(selection, arguments[0]);
            long[] values = ((FixedVector) arguments[0].base()).values();
            int[] ids = arguments[0].ids();
            int[] rows = candidates.rows();
            for (int i = 0; i < candidates.count(); i++) {
                int group = groups[rows[i]];
                long value = values[ids[rows[i]]];
                folded[group] = seen[group] ? operation.combine(folded[group], value) : value;
                seen[group] = true;
            }
        }

        @Override
        public void merge(int[] groups, Vector[] states, Selection rows) {
            add(groups, states, rows);
        }

        @Override
        public void writeStates(int[] groups, int count, FlatVector[] states) {
            writeResults(groups, count, states[0]);
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            long[] values = ((FixedVector) results).values();
            for (int i = 0; i < count; i++) {
                values[i] = folded[groups[i]];
                if (!seen[groups[i]]) {
                    results.setNull(i);
                }
            }
        }
    }
}
