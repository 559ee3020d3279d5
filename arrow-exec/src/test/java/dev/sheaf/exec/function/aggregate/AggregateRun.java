package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** One resolved aggregate, driven through its accumulator's protocol. */
final class AggregateRun {
    private final AggregateFunction function;
    private final CallSite call;
    private final int[] allGroups;
    private final MemoryReservation memory = MemoryReservation.unbudgeted();
    private final Accumulator accumulator;

    AggregateRun(String name, List<Argument> arguments, int groupCount) {
        function = Aggregates.all().stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow();
        call = new CallSite(
                arguments, Objects.requireNonNull(function.resolve(arguments)).result());
        allGroups = IntStream.range(0, groupCount).toArray();
        accumulator = function.accumulator(call, memory);
        accumulator.ensureGroups(groupCount);
    }

    /** The aggregate of the values, each added {@code times} times to a group of a grouped aggregation. */
    static Scalar over(String name, int times, Scalar... values) {
        var run = new AggregateRun(name, List.of(Argument.of(values[0].type())), 1);
        for (Scalar value : values) {
            run.accumulator.add(new int[times], new Vector[] {new ConstantVector(value)}, Selection.first(times));
        }
        return run.results().getFirst();
    }

    Accumulator accumulator() {
        return accumulator;
    }

    DataType resultType() {
        return call.result();
    }

    Scalar emptyResult() {
        return function.emptyResult(call);
    }

    long memoryHeld() {
        return memory.held();
    }

    /** The states travel in reverse order, as views, so that no position equals its group by accident. */
    void mergeInto(AggregateRun target) {
        FlatVector[] states = FlatVector.allocate(function.stateTypes(call), MemoryReservation.unbudgeted());
        int[] reversed = Arrays.stream(allGroups)
                .map(group -> allGroups.length - 1 - group)
                .toArray();
        accumulator.writeStates(reversed, reversed.length, states);
        Vector[] views = Arrays.stream(states)
                .map(state -> DictionaryVector.view(state, reversed))
                .toArray(Vector[]::new);
        target.accumulator.merge(allGroups, views, Selection.first(allGroups.length));
    }

    List<Scalar> results() {
        FlatVector results = FlatVector.allocate(call.result(), Batch.CAPACITY, MemoryReservation.unbudgeted());
        accumulator.writeResults(allGroups, allGroups.length, results);
        return Arrays.stream(allGroups)
                .mapToObj(group -> results.get(group, call.result()))
                .toList();
    }
}
