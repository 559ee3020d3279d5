package dev.sheaf.promql;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.promql.kernel.SampleFunctions;
import dev.sheaf.promql.syntax.InfixOperator;
import dev.sheaf.promql.syntax.LabelMatcher;
import dev.sheaf.promql.syntax.PromqlErrors;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/** Joins two vectors on the step and on the labels that match. */
final class VectorMatching {
    /** Tags the side of a row in a union. No label can have this name. */
    private static final String SIDE = "";

    private VectorMatching() {}

    /** A row for each pair of series, under the result's labels, with the two values. */
    record Pairs(InstantVector rows, Expr left, Expr right) {}

    static InstantVector combineSets(
            InfixOperator operator, InstantVector left, InstantVector right, PromqlTree.Matching matching) {
        if (matching.many() != PromqlTree.ManySide.NEITHER) {
            throw PromqlErrors.invalid(
                    operator.symbol() + " matches many series with many, and takes no group_left or group_right");
        }
        if (operator != InfixOperator.OR) {
            JoinKind kind = operator == InfixOperator.AND ? JoinKind.Plain.SEMI : JoinKind.Plain.ANTI;
            return join(kind, left, right, matching.labels(), Exprs.TRUE, Exprs.TRUE);
        }
        // An anti join would read the left side a second time, and so double a chain of these at every link.
        InstantVector both =
                left.withLabel(SIDE, Formulas.text("left")).plus(right.withLabel(SIDE, Formulas.text("right")));
        AggregateCall firstSide = Formulas.BUILT_IN.aggregate("min", List.of(both.label(SIDE)), false, Exprs.TRUE);
        InstantVector untagged = both.keeping(label -> !label.equals(SIDE));
        return untagged.keeping(matching.labels()::includes)
                .amongPeers(firstSide)
                .filter(Exprs.compare(
                        Comparison.EQUAL, both.label(SIDE), firstSide.column().ref()))
                .withLabels(untagged.labels());
    }

    static Pairs pair(InstantVector left, InstantVector right, PromqlTree.Matching matching, boolean keepsName) {
        boolean manyOnRight = matching.many() == PromqlTree.ManySide.RIGHT;
        InstantVector many = manyOnRight ? right : left;
        InstantVector one = manyOnRight ? left : right;
        PromqlTree.LabelChoice choice = matching.labels();
        Pairs matches = many.order().isEmpty() && one.keeping(choice::includes).tellsApart(one)
                ? joinSeries(many, one, choice)
                : new Pairs(joinToOne(many, one, choice, manyOnRight ? "left" : "right"), many.value(), one.value());
        InstantVector joined = matches.rows();
        var labels = new LinkedHashMap<>(many.labels());
        if (!keepsName) {
            labels.remove(LabelMatcher.METRIC_NAME);
        }
        InstantVector rows;
        if (matching.many() == PromqlTree.ManySide.NEITHER) {
            labels.keySet().removeIf(label -> choice.only() != choice.names().contains(label));
            rows = joined.keeping(choice::includes)
                    .stillUnique(
                            many,
                            "Several series on the left match one on the right: many-to-one matching must be"
                                    + " explicit, with group_left or group_right")
                    .withLabels(labels);
        } else {
            matching.copied().forEach(label -> labels.put(label, one.label(label)));
            rows = joined.withLabels(labels)
                    .stillUnique(many, "Several matches of group_left or group_right have the same labelset");
        }
        return manyOnRight
                ? new Pairs(rows, matches.right(), matches.left())
                : new Pairs(rows, matches.left(), matches.right());
    }

    /** Compares labels once for two series, and not at each step. No two series of {@code one} may match alike. */
    private static Pairs joinSeries(InstantVector many, InstantVector one, PromqlTree.LabelChoice choice) {
        Series left = Series.of(many);
        Series right = Series.of(one);
        Expr sameLabels = Exprs.and(sameLabels(many, one, choice, Exprs.TRUE, Exprs.TRUE));
        Projection projection = Projection.keeping(Stream.concat(many.seriesKeys().stream(), one.seriesKeys().stream())
                .toList());
        Column own = projection.add(
                "left",
                Formulas.call(
                        SampleFunctions.COMMON,
                        left.samples().ref(),
                        right.samples().ref()));
        Column other = projection.add(
                "right",
                Formulas.call(
                        SampleFunctions.COMMON,
                        right.samples().ref(),
                        left.samples().ref()));
        PlanNode pairs =
                projection.over(new PlanNode.Join(JoinKind.Plain.INNER, left.node(), right.node(), sameLabels));
        Column otherValue = Column.fresh("value", DataType.DOUBLE);
        InstantVector rows = new Series(pairs, many.labels(), own)
                .unnested(new Assignment(otherValue, Formulas.call(SampleFunctions.VALUES, other.ref())));
        return new Pairs(rows, rows.value(), otherValue.ref());
    }

    /**
     * Two series of {@code one} that match alike are an error at any step where {@code many} has a series, whether that
     * matches them or not. So each row of {@code many} also probes without its labels, which is how such twins are keyed.
     */
    private static InstantVector joinToOne(
            InstantVector many, InstantVector one, PromqlTree.LabelChoice choice, String side) {
        InstantVector groups = one.keeping(choice::includes);
        if (groups.tellsApart(one)) {
            return join(JoinKind.Plain.INNER, many, one, choice, Exprs.TRUE, Exprs.TRUE);
        }
        AggregateCall peers = Formulas.count();
        Expr isAlone = Exprs.compare(Comparison.EQUAL, peers.column().ref(), Exprs.bigint(1));
        Column byLabels = Column.fresh("by_labels", DataType.BOOLEAN);
        Expr both = Formulas.list(DataType.BOOLEAN, List.of(Scalar.TRUE, Scalar.FALSE));
        InstantVector probes = many.over(RangeVector.unnest(many.node(), List.of(new Assignment(byLabels, both))));
        return join(JoinKind.Plain.INNER, probes, groups.amongPeers(peers), choice, byLabels.ref(), isAlone)
                .withLabels(groups.labels())
                .require(
                        isAlone,
                        "Found duplicate series for a match group on the " + side
                                + " side, and many-to-many matching is not allowed")
                .withLabels(many.labels());
    }

    /** The last two say of each side's rows whether they go by their labels. Those that do not all match each other. */
    private static InstantVector join(
            JoinKind kind,
            InstantVector left,
            InstantVector right,
            PromqlTree.LabelChoice choice,
            Expr leftByLabels,
            Expr rightByLabels) {
        var conjuncts = new ArrayList<Expr>();
        conjuncts.add(
                Exprs.compare(Comparison.EQUAL, left.time().ref(), right.time().ref()));
        conjuncts.add(Exprs.compare(Comparison.EQUAL, leftByLabels, rightByLabels));
        conjuncts.addAll(sameLabels(left, right, choice, leftByLabels, rightByLabels));
        return left.over(new PlanNode.Join(kind, left.node(), right.node(), Exprs.and(conjuncts)));
    }

    private static List<Expr> sameLabels(
            InstantVector left,
            InstantVector right,
            PromqlTree.LabelChoice choice,
            Expr leftByLabels,
            Expr rightByLabels) {
        return InstantVector.labelNames(List.of(left, right)).stream()
                .filter(choice::includes)
                .map(label -> Exprs.compare(
                        Comparison.NOT_DISTINCT,
                        Exprs.when(leftByLabels, left.label(label)),
                        Exprs.when(rightByLabels, right.label(label))))
                .toList();
    }
}
