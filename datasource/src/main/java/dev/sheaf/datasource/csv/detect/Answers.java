package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.value.Convention;
import org.jspecify.annotations.Nullable;

/** What a column's values say on one question of locale: the conventions without which some could not be read. */
final class Answers {
    private @Nullable Convention first;
    private boolean both;
    private @Nullable Doubt doubt;

    void prove(Convention convention) {
        first = first == null ? convention : first;
        both |= convention != first;
    }

    /** Notes a value that reads differently under the two conventions. */
    void noteDoubt(byte[] data, int start, int end, long offset) {
        if (doubt == null) {
            doubt = Doubt.of(data, start, end, offset);
        }
    }

    void add(Answers later) {
        if (later.first != null) {
            prove(later.first);
        }
        both |= later.both;
        doubt = doubt == null ? later.doubt : doubt;
    }

    boolean proves(Convention convention) {
        return both || convention == first;
    }

    /** Whether no value is left that could be read in two ways. */
    boolean isSettled() {
        return first != null || doubt == null;
    }

    boolean isContradictory() {
        return both;
    }

    /** The earliest that was proved. */
    @Nullable
    Convention first() {
        return first;
    }

    @Nullable
    Doubt doubt() {
        return doubt;
    }
}
