package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Unnests;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The rows of SUMMARIZE, under DuckDB's column names. One aggregate computes all figures, and an unnest turns them into a row for each column. */
final class ColumnProfiles {
    private static final List<String> NAMES = List.of(
            "column_name",
            "column_type",
            "min",
            "max",
            "approx_unique",
            "avg",
            "std",
            "q25",
            "q50",
            "q75",
            "count",
            "null_percentage");
    private static final Expr ABSENT = Exprs.nullOf(DataType.VARCHAR);
    private static final DataType PERCENTAGE = DataType.decimal(9, 2);

    private final Calls calls;
    private final Grouping aggregates = new Grouping();

    private ColumnProfiles(Calls calls) {
        this.calls = calls;
    }

    static Plan.Root of(Plan.Root query, Calls calls) {
        var profiles = new ColumnProfiles(calls);
        List<Column> columns = query.node().columns();
        List<List<Expr>> rows = IntStream.range(0, columns.size())
                .mapToObj(i ->
                        profiles.profile(query.names().get(i), columns.get(i).ref()))
                .toList();
        List<Expr> lists = IntStream.range(0, NAMES.size())
                .mapToObj(figure -> new NestedValues(calls)
                        .list(rows.stream().map(row -> row.get(figure)).toList()))
                .toList();
        PlanNode.Unnest unnest = Unnests.over(profiles.aggregates.over(query.node()), lists);
        return new Plan.Root(Projections.select(unnest, unnest.added().subList(0, NAMES.size())), NAMES);
    }

    private List<Expr> profile(String name, Expr value) {
        DataType type = value.type();
        Expr rows = aggregate("count");
        Expr nulls = calls.scalar("-", rows, aggregate("count", value));
        Expr nullShare =
                calls.scalar("/", calls.scalar("*", nulls, fraction(100)), Choices.nullIf(() -> rows, Exprs.bigint(0)));
        return List.of(
                Literals.text(name),
                Literals.text(type.toString()),
                text(aggregate("min", value)),
                text(aggregate("max", value)),
                aggregate("approx_distinct", value),
                type.isNumeric()
                        ? text(Conversions.cast(aggregate("avg", value), DataType.DOUBLE))
                        : isPointInTime(type)
                                ? text(time(
                                        aggregate("avg", millis(value)),
                                        type.equals(DataType.DATE) ? DataType.TIMESTAMP : type))
                                : ABSENT,
                type.isNumeric() ? text(aggregate("stddev_samp", value)) : ABSENT,
                quartile(value, 1),
                quartile(value, 2),
                quartile(value, 3),
                rows,
                Conversions.cast(nullShare, PERCENTAGE));
    }

    private Expr quartile(Expr value, int number) {
        DataType type = value.type();
        if (type.isNumeric()) {
            return text(Conversions.tryCast(fromDigest(value, number), type));
        }
        return isPointInTime(type) ? text(time(fromDigest(millis(value), number), type)) : ABSENT;
    }

    /** The three come from one digest. {@code quartile} counts from 1. */
    private Expr fromDigest(Expr value, int quartile) {
        var nested = new NestedValues(calls);
        Expr fractions = nested.list(List.of(fraction(0.25), fraction(0.5), fraction(0.75)));
        return nested.subscript(aggregate("approx_quantile", value, fractions), Exprs.bigint(quartile));
    }

    static boolean isPointInTime(DataType type) {
        return Set.of(DataType.DATE, DataType.TIMESTAMP, DataType.TIMESTAMP_NS, DataType.TIMESTAMPTZ)
                .contains(type);
    }

    private Expr millis(Expr point) {
        return calls.scalar("epoch_ms", point);
    }

    private Expr time(Expr millis, DataType type) {
        Expr instant = calls.scalar("epoch_ms", Conversions.cast(millis, DataType.BIGINT));
        return Conversions.cast(
                type.equals(DataType.TIMESTAMPTZ) ? calls.scalar("timezone", Literals.text("UTC"), instant) : instant,
                type);
    }

    private Expr aggregate(String function, Expr... arguments) {
        return aggregates
                .addAggregate(function, calls.aggregate(function, List.of(arguments), false, Exprs.TRUE))
                .ref();
    }

    private static Expr fraction(double value) {
        return new Expr.Literal(Scalar.ofDouble(DataType.DOUBLE, value));
    }

    private static Expr text(Expr value) {
        return Conversions.cast(value, DataType.VARCHAR);
    }
}
