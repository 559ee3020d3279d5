package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.sql.parser.SqlParser.IdentifierContext;
import dev.sheaf.sql.parser.SqlParser.SampleContext;
import dev.sheaf.sql.parser.SqlParser.SampleNumberContext;
import dev.sheaf.sql.parser.SqlParser.SampleSizeContext;
import java.util.List;

/**
 * Binds TABLESAMPLE and USING SAMPLE. Each row draws a number from 0 to 1: a reservoir keeps the rows with the least draws,
 * and the other methods those whose draw lies under their share.
 *
 * <p>Without a seed the draw is volatile, which keeps sharing and attaching from making one sample of two. With a seed it
 * is a function of the row's place, so that it is the same on any number of threads.
 */
record SampleBinder(Environment environment, SampleContext syntax) {
    private static final List<String> METHODS = List.of("reservoir", "bernoulli", "system");

    FromItem over(FromItem source) {
        environment.binding().limits().stack();
        Calls calls = environment.binding().calls();
        String method =
                syntax.identifier() == null ? "" : Name.of(syntax.identifier()).lowerCase();
        if (!method.isEmpty() && !METHODS.contains(method)) {
            throw Errors.unknown("method of sampling", method, METHODS);
        }
        PlanNode rows = source.node();
        Expr draw = calls.scalar("random");
        if (syntax.seed != null) {
            NumberedRows numbered = inFixedOrder(rows);
            rows = numbered.node();
            draw = calls.scalar(
                    "seeded_random",
                    new Expr.Literal(number(syntax.seed, DataType.BIGINT)),
                    numbered.place().ref());
        }
        if (!isPercentage(method)) {
            return new FromItem(least(rows, draw, rowCount(method)), source.namespace());
        }
        Percentage share = Percentage.of(number(syntax.sampleSize().sampleNumber(), DataType.DOUBLE), "a sample");
        return new FromItem(
                method.equals("reservoir")
                        ? least(rows, draw, share)
                        : new PlanNode.Filter(rows, Exprs.compare(Comparison.LESS, draw, share.fraction())),
                source.namespace());
    }

    /** A bare number counts rows, except in the standard's {@code BERNOULLI (10)} and {@code SYSTEM (10)}. */
    private boolean isPercentage(String method) {
        SampleSizeContext size = syntax.sampleSize();
        if (size.getChildCount() > 1) {
            return size.ROWS() == null;
        }
        return syntax.getChild(0) instanceof IdentifierContext && !method.equals("reservoir");
    }

    private long rowCount(String method) {
        if (method.equals("bernoulli")) {
            throw Errors.invalid("A Bernoulli sample takes a percentage; a number of rows needs the method reservoir");
        }
        long count = number(syntax.sampleSize().sampleNumber(), DataType.BIGINT).low();
        if (count < 0) {
            throw Errors.invalid("The size of a sample must not be negative, but is " + count);
        }
        return count;
    }

    private Scalar number(SampleNumberContext written, DataType type) {
        Scalar value = written.literal() != null
                ? Conversions.evaluate(Literals.bind(written.literal()))
                : environment.binding().parameter(written.start);
        if (value.isNull() || !value.type().isNumeric()) {
            throw Errors.invalid("The size and the seed of a sample must be numbers, not " + value);
        }
        return Conversions.evaluate(Conversions.cast(new Expr.Literal(value), type));
    }

    /** A table's rows come in one order each time. Those of a join or an aggregate do not, and are sorted. */
    private static NumberedRows inFixedOrder(PlanNode rows) {
        List<SortKey> keys = comeInOrder(rows)
                ? List.of()
                : rows.columns().stream()
                        .map(column -> new SortKey(column, false, false))
                        .toList();
        return NumberedRows.of(rows, keys, Ranking.ROW_NUMBER);
    }

    private static boolean comeInOrder(PlanNode rows) {
        return switch (rows) {
            case PlanNode.Scan _, PlanNode.Values _ -> true;
            case PlanNode.Filter _, PlanNode.Project _ ->
                Nodes.expressions(rows).stream().noneMatch(Subqueries::occurIn)
                        && comeInOrder(Nodes.inputs(rows).getFirst());
            default -> false;
        };
    }

    private static PlanNode least(PlanNode rows, Expr draw, long count) {
        Projection drawn = Projection.keeping(rows.columns());
        var key = new SortKey(drawn.add("draw", draw), false, false);
        return new PlanNode.Limit(new PlanNode.Sort(drawn.over(rows), List.of(key)), 0, count);
    }

    private PlanNode least(PlanNode rows, Expr draw, Percentage share) {
        Calls calls = environment.binding().calls();
        Projection drawn = Projection.keeping(rows.columns());
        var key = new SortKey(drawn.add("draw", draw), false, false);
        return NumberedRows.of(drawn.over(rows), List.of(key), Ranking.ROW_NUMBER)
                .upTo(all -> calls.scalar("round", share.of(all, calls)), calls)
                .node();
    }
}
