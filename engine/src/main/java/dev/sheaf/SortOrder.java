package dev.sheaf;

import dev.sheaf.database.frame.Assembly;
import dev.sheaf.logical.builder.PlanBuilder;

/** A key of {@link DataFrame#sort(SortOrder...)}. Immutable. NULL sorts as the largest value unless told otherwise. */
public final class SortOrder {
    private final Expression value;
    private final boolean descending;
    private final boolean nullsFirst;

    SortOrder(Expression value, boolean descending, boolean nullsFirst) {
        this.value = value;
        this.descending = descending;
        this.nullsFirst = nullsFirst;
    }

    public SortOrder nullsFirst() {
        return new SortOrder(value, descending, true);
    }

    public SortOrder nullsLast() {
        return new SortOrder(value, descending, false);
    }

    PlanBuilder.Ordering in(Assembly assembly) {
        return new PlanBuilder.Ordering(assembly.value(value.term()), descending, nullsFirst);
    }
}
