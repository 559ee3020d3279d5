package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ExactSummary;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.ColumnRef;
import dev.sheaf.logical.plan.Expr.Literal;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.optimizer.simplify.Simplifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code min}, {@code max} and {@code count} of a whole table from what the table knows for certain, and
 * also the sums with which data checks count NULLs: {@code sum(CASE WHEN x IS NULL THEN 1 ELSE 0 END)}. The
 * aggregate keeps the other calls; if there are none, {@link PruneColumns} then removes the scan.
 */
public final class AnswerFromStatistics {
    private AnswerFromStatistics() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, AnswerFromStatistics::rewrite));
    }

    private static PlanNode rewrite(PlanNode node) {
        if (!(node instanceof Aggregate(Scan scan, List<Column> keys, List<AggregateCall> calls)) || !keys.isEmpty()) {
            return node;
        }
        var answers = new HashMap<Column, Expr>();
        var unanswered = new ArrayList<AggregateCall>();
        for (AggregateCall call : calls) {
            Scalar answer = call.distinct() || !call.filter().equals(Exprs.TRUE) ? null : answer(call, scan);
            if (answer == null) {
                unanswered.add(call);
            } else {
                answers.put(call.column(), new Literal(answer));
            }
        }
        return answers.isEmpty()
                ? node
                : Projections.select(new Aggregate(scan, keys, List.copyOf(unanswered)), node.columns(), answers);
    }

    private static @Nullable Scalar answer(AggregateCall call, Scan scan) {
        AggregateFunction function = call.function();
        if (function.equals(Aggregates.COUNT) && call.arguments().stream().allMatch(AnswerFromStatistics::isValue)) {
            OptionalLong rows = scan.table().exactRowCount();
            return rows.isPresent() ? Scalar.ofLong(DataType.BIGINT, rows.getAsLong()) : null;
        }
        if (function.equals(Aggregates.SUM) && call.column().type().equals(DataType.BIGINT)) {
            return sumByNulls(call.arguments().getFirst(), scan);
        }
        if (!List.of(Aggregates.MIN, Aggregates.MAX, Aggregates.COUNT).contains(function)
                || !(call.arguments().getFirst() instanceof ColumnRef(Column column))) {
            return null;
        }
        ExactSummary summary = summaryOf(column, scan);
        if (function.equals(Aggregates.COUNT)) {
            Long count = summary.count();
            return count == null ? null : Scalar.ofLong(DataType.BIGINT, count);
        }
        return function.equals(Aggregates.MIN) ? summary.min() : summary.max();
    }

    private static ExactSummary summaryOf(Column column, Scan scan) {
        return scan.table().exactSummary(scan.fields().get(scan.columns().indexOf(column)));
    }

    /** The sum of an integer that depends only on whether one column is NULL. */
    private static @Nullable Scalar sumByNulls(Expr term, Scan scan) {
        Set<Column> columns = Exprs.columns(term);
        if (columns.size() != 1 || Exprs.isVolatile(term)) {
            return null;
        }
        Column column = columns.iterator().next();
        Scalar ifNull = valueIf(term, column, Exprs.TRUE);
        Scalar ifValue = valueIf(term, column, Exprs.FALSE);
        if (ifNull == null || ifValue == null) {
            return null;
        }
        Long values = summaryOf(column, scan).count();
        long rows = scan.table().exactRowCount().orElse(0);
        if (values == null || rows == 0) {
            return null;
        }
        BigInteger sum = times(ifValue, values).add(times(ifNull, rows - values));
        return sum.bitLength() < Long.SIZE ? Scalar.ofLong(DataType.BIGINT, sum.longValue()) : null;
    }

    private static BigInteger times(Scalar integer, long count) {
        return BigInteger.valueOf(integer.low()).multiply(BigInteger.valueOf(count));
    }

    /** Null unless {@code term} is a constant other than NULL once {@code column IS NULL} is known to be {@code isNull}. */
    private static @Nullable Scalar valueIf(Expr term, Column column, Expr isNull) {
        Expr test = Exprs.isNull(column.ref());
        Expr decided = Exprs.transformUp(term, part -> part.equals(test) ? isNull : part);
        Scalar value = Exprs.columns(decided).isEmpty() ? Simplifier.valueOf(decided) : null;
        return value == null || value.isNull() ? null : value;
    }

    private static boolean isValue(Expr expr) {
        return expr instanceof Literal(Scalar value) && !value.isNull();
    }
}
