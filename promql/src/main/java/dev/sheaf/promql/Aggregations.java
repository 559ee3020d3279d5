package dev.sheaf.promql;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.promql.kernel.CollectSamples;
import dev.sheaf.promql.kernel.LabelFunctions;
import dev.sheaf.promql.kernel.ReduceValues;
import dev.sheaf.promql.kernel.Reduction;
import dev.sheaf.promql.kernel.SampleFunctions;
import dev.sheaf.promql.syntax.InfixOperator;
import dev.sheaf.promql.syntax.PromqlErrors;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Binds the operators that aggregate across series. Their names match in any case. */
final class Aggregations {
    static final List<String> NAMES = List.of(
            "sum",
            "avg",
            "min",
            "max",
            "stddev",
            "stdvar",
            "count",
            "group",
            "count_values",
            "quantile",
            "topk",
            "bottomk",
            "limitk",
            "limit_ratio");

    private Aggregations() {}

    static boolean includes(String name) {
        return NAMES.contains(name.toLowerCase(Locale.ROOT));
    }

    static InstantVector apply(CallArguments arguments) {
        String name = arguments.name().toLowerCase(Locale.ROOT);
        PromqlTree.LabelChoice grouping =
                Objects.requireNonNullElse(arguments.call().grouping(), new PromqlTree.LabelChoice(true, List.of()));
        return switch (name) {
            case "count" -> count(grouped(arguments.expect(1).vector(0), grouping));
            case "group" -> grouped(arguments.expect(1).vector(0), grouping).merged(List.of(), Formulas.number(1));
            case "count_values" -> countValues(arguments.expect(2).targetLabel(0), arguments.vector(1), grouping);
            case "quantile" -> {
                StepScalar quantile = arguments.expect(2).scalar(0);
                InstantVector groups = grouped(arguments.vector(1), grouping);
                yield quantile(
                        SampleFunctions.QUANTILE,
                        quantile,
                        groups,
                        groups.time().ref());
            }
            case "topk", "bottomk" ->
                firstOfGroups(arguments, grouping, vector -> vector.sortedByValue(name.equals("topk")));
            case "limitk" ->
                firstOfGroups(
                        arguments,
                        grouping,
                        vector -> vector.sortedBy(List.copyOf(vector.labels().values()), false));
            case "limit_ratio" -> share(arguments);
            default -> {
                InstantVector groups = grouped(arguments.expect(1).vector(0), grouping);
                AggregateCall call = Formulas.aggregate(
                        new ReduceValues(Reduction.valueOf(name.toUpperCase(Locale.ROOT))), groups.value());
                yield groups.merged(List.of(call), call.column().ref());
            }
        };
    }

    /** A label that {@code by} names becomes a column of the result even if no series has it. */
    private static InstantVector grouped(InstantVector vector, PromqlTree.LabelChoice grouping) {
        if (!grouping.only()) {
            return vector.keeping(grouping::includes);
        }
        var labels = new LinkedHashMap<String, Expr>();
        grouping.names().forEach(name -> labels.put(name, vector.label(name)));
        return vector.withLabels(labels);
    }

    private static InstantVector count(InstantVector groups) {
        AggregateCall count = Formulas.count();
        return groups.merged(List.of(count), Exprs.cast(count.column().ref(), DataType.DOUBLE));
    }

    private static InstantVector countValues(String label, InstantVector vector, PromqlTree.LabelChoice grouping) {
        InstantVector groups = grouped(vector, grouping);
        boolean isKept = grouping.only() || grouping.includes(label);
        return count(isKept ? groups.withLabel(label, Formulas.call(LabelFunctions.OF_VALUE, vector.value())) : groups);
    }

    /** Applies {@code function} to each group's pairs of {@code key} and value. */
    static InstantVector quantile(ScalarFunction function, StepScalar quantile, InstantVector groups, Expr key) {
        AggregateCall pairs = Formulas.aggregate(new CollectSamples(), key, groups.value());
        InstantVector rows =
                quantile.joinedTo(groups.merged(List.of(pairs), pairs.column().ref()));
        return rows.withValue(Formulas.call(function, pairs.column().ref(), quantile.at(rows)));
    }

    /** The first k series of each group, which come group by group in the result. */
    private static InstantVector firstOfGroups(
            CallArguments arguments, PromqlTree.LabelChoice grouping, UnaryOperator<InstantVector> ordering) {
        StepScalar limit = arguments.expect(2).scalar(0);
        InstantVector sorted = ordering.apply(withParameter(arguments, limit).settled());
        InstantVector groups = grouped(sorted, grouping);
        Column rank = Column.fresh("rank", DataType.BIGINT);
        var ranked = new PlanNode.Window(
                groups.node(), groups.keys(), sorted.order(), List.of(new WindowCall(rank, Ranking.ROW_NUMBER)));
        return sorted.over(ranked)
                .filter(Exprs.compare(
                        Comparison.LESS_OR_EQUAL, Exprs.cast(rank.ref(), DataType.DOUBLE), limit.at(sorted)))
                .sortedBy(
                        Stream.concat(groups.labels().values().stream(), Stream.of(rank.ref()))
                                .toList(),
                        false);
    }

    /** A ratio takes the series whose labels hash below it, and that ratio less one takes all the others. */
    private static InstantVector share(CallArguments arguments) {
        StepScalar parameter = arguments.expect(2).scalar(0);
        InstantVector vector = withParameter(arguments, parameter);
        Expr hash = Formulas.call(LabelFunctions.HASH, Formulas.labelText(vector.labels()));
        Expr ratio = parameter.at(vector);
        return vector.filter(Exprs.or(List.of(
                Formulas.holds(InfixOperator.LESS, hash, ratio),
                Formulas.holds(
                        InfixOperator.GREATER_OR_EQUAL,
                        hash,
                        Formulas.apply(InfixOperator.ADD, ratio, Formulas.number(1))))));
    }

    /** The second argument, joined to the first, which must not be NaN. */
    private static InstantVector withParameter(CallArguments arguments, StepScalar parameter) {
        InstantVector vector = parameter.joinedTo(arguments.vector(1));
        Expr isNumber = Formulas.holds(InfixOperator.EQUAL, parameter.at(vector), parameter.at(vector));
        if (!parameter.isConstant()) {
            return vector.require(isNumber, "The parameter of " + arguments.name() + " is NaN");
        }
        if (Conversions.evaluate(isNumber).equals(Scalar.FALSE)) {
            throw PromqlErrors.invalid("the parameter of " + arguments.name() + " is NaN");
        }
        return vector;
    }
}
