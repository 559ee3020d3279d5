package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.physical.dynamic.Domain;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.SharedBound;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The best value that any worker has found for each MIN and MAX of an aggregate, as a dynamic filter. A row is wanted
 * if it beats any of them. An aggregate that has seen only NULLs wants every value.
 */
final class MinMaxBound {
    private final List<DynamicFilter.Preference> preferences;
    private final SharedBound bound;
    private volatile List<Scalar> best;

    MinMaxBound(DynamicFilter filter, SharedBound bound) {
        this.preferences = filter.terms();
        this.bound = bound;
        this.best = Collections.nCopies(preferences.size(), Scalar.nullOf(DataType.NULL));
    }

    boolean isWanted() {
        return bound.isReferenced();
    }

    /** Takes a lock only if some of a worker's {@code values} beat the best. */
    void offer(List<Scalar> values) {
        if (IntStream.range(0, values.size()).anyMatch(term -> beats(term, values.get(term)))) {
            tighten(values);
        }
    }

    private synchronized void tighten(List<Scalar> values) {
        List<Scalar> merged = IntStream.range(0, values.size())
                .mapToObj(term -> beats(term, values.get(term)) ? values.get(term) : best.get(term))
                .toList();
        if (!merged.equals(best)) {
            best = merged;
            bound.publish(IntStream.range(0, merged.size())
                    .mapToObj(term -> better(term, merged.get(term)))
                    .toList());
        }
    }

    private boolean beats(int term, Scalar value) {
        Scalar known = best.get(term);
        return !value.isNull()
                && (known.isNull() || (isMin(term) ? value.compareTo(known) < 0 : value.compareTo(known) > 0));
    }

    private Domain better(int term, Scalar value) {
        if (value.isNull()) {
            return Domain.NOT_NULL;
        }
        return isMin(term) ? Domain.below(value, false, false) : Domain.above(value, false, false);
    }

    private boolean isMin(int term) {
        return preferences.get(term) == DynamicFilter.Preference.SMALLEST;
    }
}
