package dev.sheaf.promql;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.promql.kernel.CollectSamples;
import dev.sheaf.promql.kernel.MergeSamples;
import dev.sheaf.promql.kernel.SampleFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A row for each series, with all its samples. Until it is {@linkplain #merged merged}, a series may have several rows: one
 * for each table, and for each way in which its labels are spelled.
 *
 * @param labels as in an {@link InstantVector}
 * @param samples in time order, packed in a BLOB
 */
record Series(PlanNode node, Map<String, Expr> labels, Column samples) {
    static Series of(InstantVector rows) {
        AggregateCall samples =
                Formulas.aggregate(new CollectSamples(), rows.time().ref(), rows.value());
        return new Series(
                new PlanNode.Aggregate(rows.node(), rows.seriesKeys(), List.of(samples)),
                rows.labels(),
                samples.column());
    }

    static Series union(List<Series> parts) {
        if (parts.size() < 2) {
            return parts.isEmpty() ? of(InstantVector.empty()) : parts.getFirst();
        }
        LabeledUnion union = LabeledUnion.of(parts.stream()
                .map(part -> new LabeledUnion.Input(part.node, part.labels, List.of(part.samples.ref())))
                .toList());
        return new Series(union.node(), union.labels(), union.values().getFirst());
    }

    /** The columns that tell series with these labels apart. */
    static List<Column> keys(Map<String, Expr> labels) {
        return labels.values().stream()
                .flatMap(label -> Exprs.columns(label).stream())
                .distinct()
                .toList();
    }

    /** {@code above} passes the node's columns through. */
    Series over(PlanNode above) {
        return new Series(above, labels, samples);
    }

    Series merged(MergeSamples function) {
        AggregateCall call = Formulas.aggregate(function, samples.ref());
        return new Series(new PlanNode.Aggregate(node, keys(labels), List.of(call)), labels, call.column());
    }

    /** With the samples that an expression makes of each row's. */
    Series withSamples(Expr others) {
        Projection projection = Projection.keeping(keys(labels));
        Column column = projection.add("results", others);
        return new Series(projection.over(node), labels, column);
    }

    Series withoutEmpty() {
        Expr length = Formulas.BUILT_IN.scalar("octet_length", samples.ref());
        return over(Projections.filter(node, List.of(Exprs.compare(Comparison.GREATER, length, Exprs.bigint(0)))));
    }

    Expr times() {
        return Formulas.call(SampleFunctions.TIMES, samples.ref());
    }

    Expr values() {
        return Formulas.call(SampleFunctions.VALUES, samples.ref());
    }

    /** A row for each sample, in the order of the series and then of time. Further lists run in step. */
    InstantVector unnested(Assignment... further) {
        Column time = Column.fresh("ts", DataType.TIMESTAMP);
        Column value = Column.fresh("value", DataType.DOUBLE);
        var lists = new ArrayList<>(List.of(new Assignment(time, times()), new Assignment(value, values())));
        lists.addAll(List.of(further));
        PlanNode rows = RangeVector.unnest(node, List.copyOf(lists));
        return new InstantVector(rows, labels, time, value.ref());
    }
}
