package dev.sheaf.sql.bind;

import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.RowOrder;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.LimitContext;
import dev.sheaf.sql.parser.SqlParser.OffsetContext;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Binds LIMIT, OFFSET and FETCH. */
record LimitBinder(Environment environment) {
    Plan.Root over(Plan.Root query, @Nullable LimitContext limit, @Nullable OffsetContext offsetSyntax) {
        long offset = offsetSyntax == null ? 0 : rowCount(offsetSyntax.expression(), "OFFSET", 0);
        PlanNode rows = query.node();
        long count = PlanNode.Limit.ALL;
        if (limit != null && (limit.PERCENT() != null || limit.PERCENT_WORD() != null)) {
            rows = share(rows, limit, offset);
        } else if (limit != null && limit.ALL() == null) {
            count = limit.expression() == null ? 1 : rowCount(limit.expression(), "LIMIT", PlanNode.Limit.ALL);
            if (limit.TIES() != null && count > 0) {
                long last = offset + Math.min(count, Long.MAX_VALUE - offset);
                rows = Projections.select(ranked(rows).upTo(Exprs.bigint(last)).sorted(), rows.columns());
                count = PlanNode.Limit.ALL;
            }
        }
        return new Plan.Root(
                offset == 0 && count == PlanNode.Limit.ALL ? rows : new PlanNode.Limit(rows, offset, count),
                query.names());
    }

    private NumberedRows ranked(PlanNode rows) {
        environment.binding().limits().stack();
        RowOrder order = RowOrder.of(rows);
        if (order.keys().isEmpty()) {
            throw Errors.invalid("WITH TIES needs an ORDER BY");
        }
        return NumberedRows.of(order.node(), order.keys(), Ranking.RANK);
    }

    /** FETCH rounds the number of rows up, as the standard has it, and LIMIT down, as DuckDB does. */
    private PlanNode share(PlanNode rows, LimitContext limit, long offset) {
        Scalar percent =
                number(limit.primary() != null ? limit.primary() : limit.expression(), "LIMIT", DataType.DOUBLE);
        if (percent.isNull()) {
            return rows;
        }
        environment.binding().limits().stack();
        Calls calls = environment.binding().calls();
        Percentage share = Percentage.of(percent, "LIMIT");
        NumberedRows kept = (limit.TIES() != null ? ranked(rows) : NumberedRows.of(rows))
                .upTo(
                        all -> calls.scalar(
                                "+",
                                calls.scalar(limit.FETCH() != null ? "ceil" : "floor", share.of(all, calls)),
                                Exprs.bigint(offset)),
                        calls);
        return Projections.select(kept.sorted(), rows.columns());
    }

    private long rowCount(ExpressionContext syntax, String keyword, long ifNull) {
        Scalar count = number(syntax, keyword, DataType.BIGINT);
        if (!count.isNull() && count.low() < 0) {
            throw Errors.invalid(keyword + " must not be negative, but is " + count);
        }
        return count.isNull() ? ifNull : count.low();
    }

    private Scalar number(ParserRuleContext syntax, String keyword, DataType type) {
        Scope scope = Scope.of(environment, Namespace.EMPTY, Clause.LIMIT);
        Expr bound = scope.bind(syntax);
        var value = new Expr.Literal(
                Subqueries.occurIn(bound)
                        ? EarlyQuery.valueOf(bound, environment, "A subquery in " + keyword)
                        : scope.evaluate(bound));
        if (!value.type().isNumeric() && !Coercions.isUntyped(Exprs.argument(value))) {
            throw Errors.invalid(keyword + " must be a number, not of type " + value.type());
        }
        return Conversions.evaluate(Conversions.cast(value, type));
    }
}
