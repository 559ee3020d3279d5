package dev.sheaf.physical.join;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.physical.dynamic.DynamicFilter;
import org.jspecify.annotations.Nullable;

/**
 * A probe column that must equal a build column of the same type.
 *
 * @param filter gets the build side's values
 */
public record JoinKey(
        BoundExpr.Input probe,
        BoundExpr.Input build,
        boolean nullsMatch,
        @Nullable DynamicFilter filter) {
    @Override
    public String toString() {
        return probe
                + (nullsMatch ? " IS NOT DISTINCT FROM " : " = ")
                + build
                + (filter == null ? "" : " produces=" + filter.name());
    }
}
