package dev.sheaf.physical.join;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.physical.dynamic.DynamicFilter;
import org.jspecify.annotations.Nullable;

/**
 * A comparison, {@code build comparison probe}, that every wanted pair meets. It only spares work: the join's residual, or a
 * filter above the join, still tests it. Each operand reads the columns of its own side, and may fail.
 *
 * @param isOpen whether a pair may also be wanted if an operand is NULL, as in {@code ends IS NULL OR at < ends}
 * @param filter gets the values of {@code probe} that some build row meets
 */
public record JoinRange(
        BoundExpr build,
        Comparison comparison,
        BoundExpr probe,
        boolean isOpen,
        @Nullable DynamicFilter filter) {
    @Override
    public String toString() {
        return build + " " + comparison.symbol() + " " + probe + (isOpen ? " or NULL" : "")
                + (filter == null ? "" : " produces=" + filter.name());
    }
}
