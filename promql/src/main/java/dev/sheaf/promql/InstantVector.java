package dev.sheaf.promql;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.promql.kernel.FloatFunctions;
import dev.sheaf.promql.kernel.LabelSets;
import dev.sheaf.promql.kernel.Requirement;
import dev.sheaf.promql.kernel.Steps;
import dev.sheaf.promql.syntax.LabelMatcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A row for each series and step that has a value. The node may have further columns, which the optimizer prunes.
 *
 * @param labels each a literal or a column. An absent label is NULL, and never empty. The labels of a map that the query
 *     does not name travel together as one, {@link LabelSets#OTHERS}
 * @param order what {@code sort} or {@code topk} asked for. It matters only to the result of an instant query
 */
record InstantVector(PlanNode node, Map<String, Expr> labels, Column time, Expr value, List<SortKey> order)
        implements BoundValue {
    private static final String SAME_LABELS = "A PromQL vector cannot contain metrics with the same labelset";

    InstantVector(PlanNode node, Map<String, Expr> labels, Column time, Expr value) {
        this(node, labels, time, value, List.of());
    }

    static InstantVector empty() {
        Column time = Column.fresh("ts", DataType.TIMESTAMP);
        return new InstantVector(new PlanNode.Values(List.of(time), List.of()), Map.of(), time, Formulas.number(0));
    }

    /** One series without labels, which is 1 at every step. */
    static InstantVector ofSteps(Steps steps, TableFunction generateSeries) {
        List<Scalar> arguments = List.of(
                Scalar.ofLong(DataType.TIMESTAMP, steps.first()),
                Scalar.ofLong(DataType.TIMESTAMP, steps.last()),
                Scalar.ofInterval(new Interval(0, 0, steps.interval())));
        Column time = Column.fresh("ts", DataType.TIMESTAMP);
        var scan = new PlanNode.Scan(generateSeries.apply(arguments, Map.of()), List.of(0), List.of(time));
        return new InstantVector(scan, Map.of(), time, Formulas.number(1));
    }

    /** The rows of both, with the labels of either. */
    InstantVector plus(InstantVector other) {
        LabeledUnion union = LabeledUnion.of(Stream.of(this, other)
                .map(part -> new LabeledUnion.Input(part.node, part.labels, List.of(part.time.ref(), part.value)))
                .toList());
        return new InstantVector(
                union.node(),
                union.labels(),
                union.values().get(0),
                union.values().get(1).ref());
    }

    static List<String> labelNames(List<InstantVector> vectors) {
        return vectors.stream()
                .flatMap(vector -> vector.labels.keySet().stream())
                .distinct()
                .toList();
    }

    Expr label(String name) {
        return labels.getOrDefault(name, Formulas.NO_LABEL);
    }

    /** The columns that tell its series apart. */
    List<Column> seriesKeys() {
        return Series.keys(labels);
    }

    /** The columns that tell its rows apart. */
    List<Column> keys() {
        return Stream.concat(seriesKeys().stream(), Stream.of(time)).toList();
    }

    /** {@code above} passes the node's columns through. */
    InstantVector over(PlanNode above) {
        return new InstantVector(above, labels, time, value, order);
    }

    InstantVector withValue(Expr other) {
        return new InstantVector(node, labels, time, other, order);
    }

    /** With the value in a column, so that using it twice does not double an expression. */
    InstantVector settled() {
        Projection projection = Projection.keeping(node.columns());
        Column column = projection.columnFor("value", value);
        return over(projection.over(node)).withValue(column.ref());
    }

    InstantVector filter(Expr condition) {
        return over(Projections.filter(node, List.of(condition)));
    }

    /** Takes any expressions as labels. Series may then coincide, as they do in the groups of an aggregation. */
    InstantVector withLabels(Map<String, Expr> others) {
        Projection projection = Projection.keeping(node.columns());
        var settled = new LinkedHashMap<String, Expr>();
        others.forEach((name, label) -> settled.put(
                name,
                label instanceof Expr.Literal
                        ? label
                        : projection.columnFor(name, label).ref()));
        return new InstantVector(projection.over(node), settled, time, value, order);
    }

    /** With only some labels. See {@link #withLabels}. */
    InstantVector keeping(Predicate<String> isKept) {
        var kept = new LinkedHashMap<>(labels);
        kept.keySet().removeIf(isKept.negate());
        return withLabels(kept);
    }

    /** With one label added or replaced. See {@link #withLabels}. */
    InstantVector withLabel(String name, Expr label) {
        var changed = new LinkedHashMap<>(labels);
        changed.put(name, label);
        return withLabels(changed);
    }

    InstantVector withoutName() {
        return keeping(label -> !label.equals(LabelMatcher.METRIC_NAME)).stillUnique(this);
    }

    /** Whether its labels are sure to tell apart the series of the vector from which it was made. */
    boolean tellsApart(InstantVector original) {
        return seriesKeys().containsAll(original.seriesKeys());
    }

    /** Fails at a step where two series of {@code original} have come to have the same labels. */
    InstantVector stillUnique(InstantVector original) {
        return stillUnique(original, SAME_LABELS);
    }

    InstantVector stillUnique(InstantVector original, String problem) {
        if (tellsApart(original)) {
            return this;
        }
        AggregateCall peers = Formulas.count();
        return amongPeers(peers)
                .require(Exprs.compare(Comparison.EQUAL, peers.column().ref(), Exprs.bigint(1)), problem);
    }

    /** Fails at a row that does not meet the condition, and shows its labels. */
    InstantVector require(Expr condition, String problem) {
        var check = new Requirement(problem, List.copyOf(labels.keySet()));
        InstantVector checked = filter(Formulas.call(
                check,
                Stream.concat(Stream.of(condition), labels.values().stream()).toList()));
        // The optimizer may remove an error by running a later filter first, but it moves none past a limit.
        return over(new PlanNode.Limit(checked.node, 0, PlanNode.Limit.ALL));
    }

    /** Adds the call's column, computed over the rows that have the same labels and step. */
    InstantVector amongPeers(AggregateCall call) {
        var function = new WindowFunction.Aggregation(call.function(), false);
        var windowCall = new WindowCall(call.column(), function, call.arguments(), Exprs.TRUE, WindowFrame.DEFAULT);
        return over(new PlanNode.Window(node, keys(), List.of(), List.of(windowCall)));
    }

    /** One row for all that have the same labels and step. {@code result} reads the calls' columns. */
    InstantVector merged(List<AggregateCall> calls, Expr result) {
        return new InstantVector(new PlanNode.Aggregate(node, keys(), calls), labels, time, result);
    }

    /** An absent label sorts first when ascending, as the empty text would. */
    InstantVector sortedBy(List<Expr> values, boolean descending) {
        Projection projection = Projection.keeping(node.columns());
        List<SortKey> keys = values.stream()
                .filter(key -> !(key instanceof Expr.Literal))
                .map(key -> new SortKey(projection.columnFor("sort_key", key), descending, !descending))
                .distinct()
                .toList();
        return new InstantVector(projection.over(node), labels, time, value, keys);
    }

    /** NaN comes last in both directions, and labels break ties. */
    InstantVector sortedByValue(boolean descending) {
        Expr key = descending ? Formulas.call(FloatFunctions.NEGATE, value) : value;
        return sortedBy(Stream.concat(Stream.of(key), labels.values().stream()).toList(), false);
    }
}
