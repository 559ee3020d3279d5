package dev.sheaf.physical.scan;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.physical.dynamic.DynamicFilter;
import java.util.List;

/**
 * A dynamic filter as one reader applies it.
 *
 * @param terms the value of each of the filter's terms: a field, or functions of one that keep or reverse its order.
 *     A term that can fail, such as {@code a + 1}, serves for pruning only, and only where its bounds compute.
 */
public record FilterTarget(DynamicFilter filter, List<BoundExpr> terms) {
    /** Whether it drops single rows, rather than only pruning. */
    public boolean filtersRows() {
        return filter.use() == DynamicFilter.Use.FILTER_ROWS
                && terms.size() == 1
                && !terms.getFirst().canFail();
    }

    @Override
    public String toString() {
        return filter.name() + terms;
    }
}
