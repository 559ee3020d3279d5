package dev.sheaf.physical.sort;

import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.physical.dynamic.Domain;
import dev.sheaf.physical.dynamic.SharedBound;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first key of the best k-th row that any worker of a top-k has seen. Rows behind it cannot make the cut. */
final class Cutoff {
    private final SortColumn key;
    /** A row that ties on the first key may still win on the next. */
    private final boolean keepsTies;

    private final SharedBound bound;
    private @Nullable Scalar best;
    private volatile @Nullable Domain domain;

    Cutoff(List<SortColumn> keys, SharedBound bound) {
        this.key = keys.getFirst();
        this.keepsTies = keys.size() > 1;
        this.bound = bound;
    }

    /** The values of the first key that can still make the cut, or null while all can. */
    @Nullable
    Domain domain() {
        return domain;
    }

    synchronized void offer(Scalar value) {
        if (best != null && !precedes(value, best)) {
            return;
        }
        best = value;
        Domain wanted = wantedBefore(value);
        domain = wanted;
        if (wanted != null && bound.isReferenced()) {
            bound.publish(List.of(wanted));
        }
    }

    private boolean precedes(Scalar value, Scalar other) {
        if (value.isNull() || other.isNull()) {
            return value.isNull() != other.isNull() && value.isNull() == key.nullsFirst();
        }
        return key.descending() ? value.compareTo(other) > 0 : value.compareTo(other) < 0;
    }

    private @Nullable Domain wantedBefore(Scalar value) {
        if (!value.isNull()) {
            return key.descending()
                    ? Domain.above(value, keepsTies, key.nullsFirst())
                    : Domain.below(value, keepsTies, key.nullsFirst());
        }
        if (key.nullsFirst()) {
            return keepsTies ? Domain.ONLY_NULL : Domain.NONE;
        }
        return keepsTies ? null : Domain.NOT_NULL;
    }
}
