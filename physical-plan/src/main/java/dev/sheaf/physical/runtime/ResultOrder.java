package dev.sheaf.physical.runtime;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.physical.operator.FilterExec;
import dev.sheaf.physical.operator.LimitExec;
import dev.sheaf.physical.operator.ProjectExec;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.spool.SpoolReaderExec;
import dev.sheaf.physical.spool.TableScanExec;

/**
 * Tells which queries give the same rows in the same order however they are planned and scheduled. Such a query can go
 * on in another run, by skipping the rows that it has delivered.
 *
 * <p>That holds only for a table's rows in the table's order. A join's order depends on which side is built and on what
 * spills, a grouping's on the workers, and a sort's on its ties.
 */
final class ResultOrder {
    private ResultOrder() {}

    static boolean isRepeatable(Exec exec, PhysicalPlan plan) {
        return switch (exec) {
            case TableScanExec table -> table.scan().isRepeatable();
            case SpoolReaderExec reader ->
                isRepeatable(plan.spools().get(reader.ordinal()).input(), plan);
            case FilterExec filter -> !filter.predicate().isVolatile() && isRepeatable(filter.input(), plan);
            case ProjectExec project ->
                project.expressions().stream().noneMatch(BoundExpr::isVolatile) && isRepeatable(project.input(), plan);
            case LimitExec limit -> isRepeatable(limit.input(), plan);
            default -> false;
        };
    }
}
