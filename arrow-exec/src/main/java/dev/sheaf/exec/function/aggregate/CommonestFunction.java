package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** {@code approx_top_k(x, k)}: the commonest values, from the most frequent. The counts are exact, and spill. */
record CommonestFunction() implements CollectingFunction {
    @Override
    public String name() {
        return "approx_top_k";
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        return arguments.size() == 2 ? Parameters.withCount(name(), arguments) : null;
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        int wanted = Parameters.count(name(), call.arguments());
        return new Frequencies(call.type(0), memory) {
            @Override
            public void writeResults(int[] groups, int count, FlatVector results) {
                for (int i = 0; i < count; i++) {
                    List<Scalar> values = commonest(groups[i]);
                    results.set(
                            i,
                            values.isEmpty()
                                    ? Scalar.nullOf(call.result())
                                    : NestedWriter.scalar(call.result(), values));
                }
            }

            // Of equally frequent values the lesser comes first, so that the order of the rows does not show.
            private List<Scalar> commonest(int group) {
                Comparator<Integer> rarestFirst = Comparator.<Integer>comparingLong(this::countOf)
                        .thenComparing(this::valueOf, Comparator.reverseOrder());
                var kept = new PriorityQueue<>(rarestFirst);
                entriesOf(group).forEach(entry -> {
                    kept.add(entry);
                    if (kept.size() > wanted) {
                        kept.remove();
                    }
                });
                return kept.stream()
                        .sorted(rarestFirst.reversed())
                        .map(this::valueOf)
                        .toList();
            }
        };
    }
}
