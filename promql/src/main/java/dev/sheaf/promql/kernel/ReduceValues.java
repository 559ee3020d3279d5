package dev.sheaf.promql.kernel;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.aggregate.RowAccumulator;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** A {@link Reduction} as an aggregate of doubles that are never NULL. */
public record ReduceValues(Reduction reduction) implements AggregateFunction {
    @Override
    public String name() {
        return "promql_" + reduction.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Signature resolve(List<Argument> arguments) {
        return new Signature(List.of(DataType.DOUBLE), DataType.DOUBLE);
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return Collections.nCopies(reduction.width(), DataType.DOUBLE);
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new States(reduction, memory);
    }

    private static final class States implements RowAccumulator {
        private final Reduction reduction;
        private final MemoryReservation memory;
        private final int width;
        /** The groups' states, one after another. */
        private double[] words = {};

        States(Reduction reduction, MemoryReservation memory) {
            this.reduction = reduction;
            this.memory = memory;
            width = reduction.width();
        }

        @Override
        public void ensureGroups(int count) {
            words = memory.grow(words, (long) count * width);
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection selection) {
            int[] rows = selection.rows();
            var values = (FixedVector) arguments[0].base();
            int[] ids = arguments[0].ids();
            for (int i = 0; i < selection.count(); i++) {
                reduction.add(words, groups[rows[i]] * width, values.getDouble(ids[rows[i]]));
            }
        }

        @Override
        public void merge(int[] groups, Vector[] states, Selection selection) {
            int[] rows = selection.rows();
            double[] other = new double[width];
            for (int i = 0; i < selection.count(); i++) {
                int row = rows[i];
                for (int word = 0; word < width; word++) {
                    other[word] = states[word].isNull(row)
                            ? 0
                            : Kernels.doubleAt(states[word].base(), states[word].ids()[row]);
                }
                reduction.merge(words, groups[row] * width, other);
            }
        }

        @Override
        public void writeStates(int[] groups, int count, FlatVector[] states) {
            for (int word = 0; word < width; word++) {
                for (int i = 0; i < count; i++) {
                    ((FixedVector) states[word]).setDouble(i, words[groups[i] * width + word]);
                }
            }
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            for (int i = 0; i < count; i++) {
                if (words[groups[i] * width] == 0) {
                    results.setNull(i);
                } else {
                    ((FixedVector) results).setDouble(i, reduction.result(words, groups[i] * width));
                }
            }
        }
    }
}
