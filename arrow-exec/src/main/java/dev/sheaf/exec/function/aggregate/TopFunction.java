package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * {@code max(x, n)}, {@code arg_max(value, key, n)} and their opposites: a list of the n most extreme, from the extreme.
 * Rows with a NULL are ignored, and a tie may go to any of its rows. A state is each row's key and value, as nested
 * elements.
 *
 * @param keyArgument 0 if the values are their own keys, and else 1
 */
record TopFunction(String name, Extreme extreme, int keyArgument) implements AggregateFunction {
    /** What two boxed values and their place in a queue take, besides their bytes. */
    private static final int BYTES_PER_ROW = 128;

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return arguments.size() == keyArgument + 2 ? Parameters.withCount(name, arguments) : null;
    }

    @Override
    public List<DataType> stateTypes(CallSite call) {
        return List.of(DataType.BLOB);
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new Heaps(call, memory);
    }

    @Override
    public boolean canFail(CallSite call) {
        return false;
    }

    private record Ranked(Scalar key, Scalar value) {
        long byteSize() {
            return BYTES_PER_ROW + bytesOf(key) + bytesOf(value);
        }

        private static long bytesOf(Scalar scalar) {
            return scalar.type().isBytes() || scalar.type().isNested() ? scalar.bytes().length : 0;
        }
    }

    private final class Heaps implements RowAccumulator {
        private final CallSite call;
        private final DataType keyType;
        private final int wanted;
        private final MemoryReservation memory;
        private final Comparator<Ranked> worstFirst;
        private final List<PriorityQueue<Ranked>> heaps = new ArrayList<>();
        private final Selection present = new Selection();

        Heaps(CallSite call, MemoryReservation memory) {
            this.call = call;
            this.memory = memory;
            keyType = call.type(keyArgument);
            wanted = Parameters.count(name, call.arguments());
            Comparator<Ranked> ascending = Comparator.comparing(Ranked::key);
            worstFirst = extreme == Extreme.GREATEST ? ascending : ascending.reversed();
        }

        @Override
        public void ensureGroups(int count) {
            memory.reserve((long) Math.max(0, count - heaps.size()) * BYTES_PER_ROW);
            while (heaps.size() < count) {
                heaps.add(new PriorityQueue<>(1, worstFirst));
            }
        }

        @Override
        public void add(int[] groups, Vector[] arguments, Selection selection) {
            Selection candidates =
                    present.withoutNulls(present.withoutNulls(selection, arguments[0]), arguments[keyArgument]);
            for (int i = 0; i < candidates.count(); i++) {
                int row = candidates.rows()[i];
                Scalar key = arguments[keyArgument].get(row, keyType);
                if (admits(groups[row], key)) {
                    keep(groups[row], new Ranked(key, keyArgument == 0 ? key : arguments[0].get(row, call.type(0))));
                }
            }
        }

        private boolean admits(int group, Scalar key) {
            PriorityQueue<Ranked> heap = heaps.get(group);
            return heap.size() < wanted
                    || extreme.prefers(key.compareTo(heap.element().key()));
        }

        private void keep(int group, Ranked row) {
            PriorityQueue<Ranked> heap = heaps.get(group);
            memory.reserve(row.byteSize());
            if (heap.size() == wanted) {
                memory.release(heap.remove().byteSize());
            }
            heap.add(row);
        }

        @Override
        public void merge(int[] groups, Vector[] states, Selection selection) {
            var reader = new NestedReader();
            var encoded = (BytesVector) states[0].base();
            for (int i = 0; i < selection.count(); i++) {
                int row = selection.rows()[i];
                int id = states[0].ids()[row];
                reader.open(encoded.data(), encoded.starts()[id], encoded.lengths()[id]);
                while (reader.next()) {
                    Scalar key = reader.get(keyType);
                    reader.next();
                    if (admits(groups[row], key)) {
                        keep(groups[row], new Ranked(key, reader.get(call.type(0))));
                    }
                }
            }
        }

        @Override
        public void writeStates(int[] groups, int count, FlatVector[] states) {
            try (MemoryReservation scratch = memory.sibling()) {
                var writer = new NestedWriter(scratch);
                for (int i = 0; i < count; i++) {
                    heaps.get(groups[i]).forEach(row -> writer.add(row.key()).add(row.value()));
                    writer.finish(states[0], i);
                }
            }
        }

        @Override
        public void writeResults(int[] groups, int count, FlatVector results) {
            for (int i = 0; i < count; i++) {
                List<Scalar> values = heaps.get(groups[i]).stream()
                        .sorted(worstFirst.reversed())
                        .map(Ranked::value)
                        .toList();
                results.set(
                        i,
                        values.isEmpty() ? Scalar.nullOf(call.result()) : NestedWriter.scalar(call.result(), values));
            }
        }
    }
}
