package dev.sheaf.streams;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableRole.SavedStates;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to bring a summary's saved states up to date: keep the windows in {@code (keptAfter, keptThrough]}, and add {@code rows}.
 *
 * @param baseId that of the saved states which this applies to, or null if there are none
 */
public record UnsavedStates(
        String summaryId, @Nullable String baseId, SavedStates next, long keptAfter, long keptThrough, Plan rows) {
    /** The ids of the rows of the saved states that go. */
    public Plan outdatedIds(Table saved) {
        PlanNode scan = Layout.scan(saved.withRowIds().orElseThrow());
        Column end = scan.columns().getFirst();
        Expr isOutdated = Exprs.or(List.of(
                compare(Comparison.LESS_OR_EQUAL, end, keptAfter), compare(Comparison.GREATER, end, keptThrough)));
        PlanNode ids = Projections.select(
                new PlanNode.Filter(scan, isOutdated), List.of(scan.columns().getLast()));
        return new Plan(List.of(), List.of(new Plan.Root(ids, List.of("id"))));
    }

    /** The ends of a long's range are no times of the column's type. */
    private static Expr compare(Comparison comparison, Column end, long ticks) {
        if (ticks == TumblingWindows.NEVER || ticks == Long.MAX_VALUE) {
            return (ticks == TumblingWindows.NEVER) == (comparison == Comparison.GREATER) ? Exprs.TRUE : Exprs.FALSE;
        }
        return Exprs.compare(comparison, end.ref(), new Expr.Literal(Scalar.ofLong(end.type(), ticks)));
    }
}
