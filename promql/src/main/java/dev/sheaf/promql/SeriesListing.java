package dev.sheaf.promql;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.TableMacro;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.promql.kernel.StepWindows;
import dev.sheaf.promql.kernel.Steps;
import dev.sheaf.promql.syntax.LabelMatcher;
import dev.sheaf.promql.syntax.PromqlErrors;
import dev.sheaf.promql.syntax.PromqlLiterals;
import dev.sheaf.promql.syntax.PromqlParsing;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds {@link PromqlMacro#PROMQL_LABELS}. */
final class SeriesListing {
    private SeriesListing() {}

    static Plan.Root bind(List<Scalar> arguments, TableMacro.Reach reach) {
        if (arguments.size() != 3
                || !(arguments.getFirst().isNull()
                        || arguments.getFirst().type().equals(DataType.VARCHAR))) {
            throw new SheafException(
                    ErrorKind.INVALID, "promql_labels takes the text of a selector, a start and an end");
        }
        long start = arguments.get(1).isNull() ? -PromqlLiterals.MAX_TIME : QueryTimes.time(arguments.get(1));
        long end = arguments.get(2).isNull() ? PromqlLiterals.MAX_TIME : QueryTimes.time(arguments.get(2));
        var window = new StepWindows(Steps.at(end), Steps.at(end), end - start + 1);
        List<LabeledUnion.Input> parts = new MetricFinder(reach)
                .find(matchers(arguments.getFirst())).stream()
                        .map(source -> labels(source, window))
                        .toList();
        Column metric = Column.fresh("metric", DataType.JSON);
        if (parts.isEmpty()) {
            return new Plan.Root(new PlanNode.Values(List.of(metric), List.of()), List.of(metric.name()));
        }
        LabeledUnion union = LabeledUnion.of(parts);
        var distinct = new PlanNode.Aggregate(union.node(), union.values(), List.of());
        Column text = union.values().getFirst();
        var sorted = new PlanNode.Sort(distinct, List.of(new SortKey(text, false, true)));
        return new Plan.Root(
                new PlanNode.Project(sorted, List.of(new Assignment(metric, Exprs.cast(text.ref(), DataType.JSON)))),
                List.of(metric.name()));
    }

    private static List<LabelMatcher> matchers(Scalar text) {
        if (text.isNull()) {
            return List.of();
        }
        if (PromqlParsing.parse(text.asText()) instanceof PromqlTree.Selector selector
                && selector.range() == null
                && selector.shift().equals(PromqlTree.Shift.NONE)) {
            return selector.matchers();
        }
        throw PromqlErrors.invalid(
                "series are listed by a selector without a range or modifiers, such as up{job=\"api\"}");
    }

    /** Nothing reads the samples, so the optimizer leaves them uncollected, unless no label tells that there are none. */
    private static LabeledUnion.Input labels(MetricFinder.Source source, StepWindows window) {
        Metric metric = source.metric();
        Expr hasValue = Exprs.not(Exprs.isNull(metric.value().ref()));
        Series series = metric.over(Projections.filter(metric.node(), List.of(hasValue)))
                .select(source.matchers(), window, Set.of());
        PlanNode node =
                Series.keys(series.labels()).isEmpty() ? series.withoutEmpty().node() : series.node();
        return new LabeledUnion.Input(node, Map.of(), List.of(Formulas.labelText(series.labels())));
    }
}
