package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.PartialStates;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which of an operator's aggregates keep a state. The others read one of those: {@code sum(x)} and {@code count(x)} that
 * of {@code avg(x)}, and all percentiles of a column one list of its values.
 *
 * @param kept the aggregates that are fed, merged and spilled
 * @param readers one for each of the operator's aggregates
 */
record KeptStates(List<AggregateSpec> kept, List<Reader> readers) {
    /** Takes its results from the accumulator of {@code kept.get(state)}. */
    record Reader(int state, Accumulator.View view) {}

    /** What aggregates must agree on to share a state. A constant is an empty argument. */
    private record Input(
            List<Optional<BoundExpr>> arguments, @Nullable BoundExpr filter) {}

    static KeptStates of(List<AggregateSpec> aggregates) {
        var byInput = new LinkedHashMap<Object, List<Integer>>();
        for (int i = 0; i < aggregates.size(); i++) {
            AggregateSpec spec = aggregates.get(i);
            byInput.computeIfAbsent(spec.isVolatile() ? i : inputOf(spec), _ -> new ArrayList<>())
                    .add(i);
        }
        var kept = new ArrayList<AggregateSpec>();
        var readers = new Reader[aggregates.size()];
        for (List<Integer> alike : byInput.values()) {
            int first = kept.size();
            kept.addAll(fewestToKeep(alike.stream().map(aggregates::get).toList()));
            alike.forEach(i -> readers[i] = readerOf(aggregates.get(i), kept, first));
        }
        return new KeptStates(List.copyOf(kept), List.of(readers));
    }

    private static Input inputOf(AggregateSpec spec) {
        var arguments = new ArrayList<Optional<BoundExpr>>();
        spec.arguments()
                .forEach(each -> arguments.add(Optional.of(each).filter(_ -> !(each instanceof BoundExpr.Constant))));
        while (!arguments.isEmpty() && arguments.getLast().isEmpty()) {
            arguments.removeLast();
        }
        return new Input(arguments, spec.filter());
    }

    private static List<AggregateSpec> fewestToKeep(List<AggregateSpec> alike) {
        var kept = new ArrayList<AggregateSpec>();
        for (AggregateSpec spec : alike) {
            if (kept.stream().allMatch(other -> view(spec, other) == null)) {
                kept.removeIf(other -> view(other, spec) != null);
                kept.add(spec);
            }
        }
        return kept;
    }

    private static Reader readerOf(AggregateSpec spec, List<AggregateSpec> kept, int first) {
        for (int state = first; ; state++) {
            Accumulator.View view = view(spec, kept.get(state));
            if (view != null) {
                return new Reader(state, view);
            }
        }
    }

    private static Accumulator.@Nullable View view(AggregateSpec spec, AggregateSpec other) {
        return PartialStates.view(spec.function(), spec.site(), other.function(), other.site());
    }

    /** The types of each kept state's columns. */
    List<List<DataType>> types() {
        return kept.stream()
                .map(spec -> spec.function().stateTypes(spec.site()))
                .toList();
    }

    /** The vectors that partial states move through. */
    FlatVector[][] vectors(MemoryReservation memory) {
        return types().stream().map(types -> FlatVector.allocate(types, memory)).toArray(FlatVector[][]::new);
    }
}
