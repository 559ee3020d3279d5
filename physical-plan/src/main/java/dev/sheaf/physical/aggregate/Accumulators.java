package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** The accumulators of all of an operator's aggregates, over the same groups. */
final class Accumulators {
    private final Accumulator[] accumulators;

    /** For each aggregate, a view of one of those. */
    private final Accumulator[] readers;

    Accumulators(KeptStates states, MemoryReservation memory) {
        accumulators = states.kept().stream()
                .map(spec -> spec.function().accumulator(spec.site(), memory))
                .toArray(Accumulator[]::new);
        readers = states.readers().stream()
                .map(reader -> reader.view().of(accumulators[reader.state()], memory))
                .toArray(Accumulator[]::new);
    }

    Accumulator get(int state) {
        return accumulators[state];
    }

    void ensureGroups(int count) {
        for (Accumulator accumulator : accumulators) {
            accumulator.ensureGroups(count);
        }
    }

    /** Merges group {@code from[i]} of {@code source} into group {@code to[i]}, for {@code i < count}. */
    void merge(Accumulators source, int[] from, int[] to, int count, FlatVector[][] states) {
        source.writeStates(from, count, states);
        merge(to, states, Selection.first(count));
    }

    /** Merges the partial states in each row {@code r} into group {@code groups[r]}. */
    void merge(int[] groups, Vector[][] states, Selection rows) {
        for (int i = 0; i < accumulators.length; i++) {
            accumulators[i].merge(groups, states[i], rows);
        }
    }

    void writeStates(int[] groups, int count, FlatVector[][] states) {
        for (int i = 0; i < accumulators.length; i++) {
            for (FlatVector state : states[i]) {
                state.reset();
            }
            accumulators[i].writeStates(groups, count, states[i]);
        }
    }

    void writeResults(int[] groups, int count, FlatVector[] results) {
        for (int i = 0; i < readers.length; i++) {
            results[i].reset();
            readers[i].writeResults(groups, count, results[i]);
        }
    }
}
