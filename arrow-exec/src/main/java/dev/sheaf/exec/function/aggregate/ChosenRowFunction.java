package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate with {@code ORDER BY} whose result is the first argument of one row, as that of {@code first(x ORDER BY
 * y)} is. It keeps only the best row so far. The state is that row's arguments, and TRUE if there was one.
 *
 * @param keys each names one of the arguments by its position
 * @param takesLast whether the last row in the order wins, and the latest of those that tie
 * @param required how many of the leading arguments must not be NULL for a row to count
 */
record ChosenRowFunction(String name, List<SortColumn> keys, boolean takesLast, int required)
        implements AggregateFunction {
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        List<DataType> types = arguments.stream().map(Argument::type).toList();
        return new Signature(types, types.getFirst());
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return Stream.concat(call.arguments().stream().map(Argument::type), Stream.of(DataType.BOOLEAN))
                .toList();
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new BestRows(call, memory);
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    private final class BestRows implements RowAccumulator {
        private final MemoryReservation memory;
        private final SortColumn[] order = keys.toArray(SortColumn[]::new);
        private final ValueSlots[] best;
        private final Selection present = new Selection();
        private boolean[] seen = {};

        BestRows(CallSite call, MemoryReservation memory) {
            this.memory = memory;
            this.best = call.arguments().stream()
                    .map(argument -> ValueSlots.of(argument.type(), memory))
                    .toArray(ValueSlots[]::new);
        }

        @Override
        public void ensureGroups(int count) {
            seen = memory.grow(seen, count);
            for (ValueSlots slots : best) {
                slots.ensureGroups(count);
            }
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection selection) {
            Selection candidates = selection;
            for (int i = 0; i < required; i++) {
                candidates = present.withoutNulls(candidates, arguments[i]);
            }
            for (int i = 0; i < candidates.count(); i++) {
                int row = candidates.rows()[i];
                int group = groups[row];
                if (!seen[group] || precedesBest(arguments, row, group) != takesLast) {
                    keep(arguments, row, group);
                }
            }
        }

        private boolean precedesBest(Vector[] arguments, int row, int group) {
            for (SortColumn key : order) {
                Vector values = arguments[key.index()];
                ValueSlots slots = best[key.index()];
                if (values.isNull(row) != slots.isNull(group)) {
                    return values.isNull(row) == key.nullsFirst();
                }
                int side = slots.isNull(group) ? 0 : slots.compareToSlot(values.base(), values.ids()[row], group);
                if (side != 0) {
                    return (side > 0) == key.descending();
                }
            }
            return false;
        }

        private void keep(Vector[] arguments, int row, int group) {
            seen[group] = true;
            for (int i = 0; i < best.length; i++) {
                if (arguments[i].isNull(row)) {
                    best[i].setNull(group);
                } else {
                    best[i].set(group, arguments[i].base(), arguments[i].ids()[row]);
                }
            }
        }

        @Override
        public void merge(int[] groups, Vector[] states, Selection rows) {
            add(groups, states, present.withoutNulls(rows, states[best.length]));
        }

        @Override
        public void writeStates(int[] groups, int count, FlatVector[] states) {
            for (int i = 0; i < best.length; i++) {
                best[i].write(groups, count, states[i]);
            }
            var flags = (FixedVector) states[best.length];
            for (int i = 0; i < count; i++) {
                flags.values()[i] = 1;
                if (!seen[groups[i]]) {
                    flags.setNull(i);
                }
            }
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            best[0].write(groups, count, results);
        }
    }
}
