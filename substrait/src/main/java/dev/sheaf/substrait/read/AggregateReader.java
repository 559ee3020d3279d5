package dev.sheaf.substrait.read;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.GroupingSets;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.AggregateFunction;
import io.substrait.proto.AggregateRel;
import io.substrait.proto.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads an aggregate relation. It gives the keys, the measures and, if there are several sets, the number of the set. */
record AggregateReader(ExpressionReader expressions) {
    DirectOutput read(AggregateRel aggregate) {
        var written = new ArrayList<>(aggregate.getGroupingExpressionsList());
        List<List<Integer>> sets = aggregate.getGroupingsList().stream()
                .map(grouping -> positions(grouping, written))
                .toList();
        List<Column> keys = written.stream().map(expressions::column).toList();
        List<Measure> measures =
                aggregate.getMeasuresList().stream().map(this::measure).toList();
        List<AggregateCall> calls = measures.stream().map(Measure::call).toList();
        PlanNode input = expressions.row().node();
        if (sets.size() > 1) {
            return groupingSets(input, keys, sets, measures);
        }
        if (Set.copyOf(sets.isEmpty() ? List.of() : sets.getFirst()).size() != keys.size()) {
            throw PlanErrors.invalid("an aggregate has a grouping expression that is in no grouping");
        }
        return new DirectOutput(
                new PlanNode.Aggregate(input, keys.stream().distinct().toList(), calls), fields(keys, measures));
    }

    /** The grouping's keys as positions in {@code keys}, to which those that it spells out are added. */
    @SuppressWarnings("deprecation") // Older producers spell the keys out in each grouping.
    private static List<Integer> positions(AggregateRel.Grouping grouping, List<Expression> keys) {
        if (grouping.getExpressionReferencesCount() > 0) {
            grouping.getExpressionReferencesList().forEach(position -> InputRow.field(keys, position));
            return grouping.getExpressionReferencesList();
        }
        var positions = new ArrayList<Integer>();
        for (Expression key : grouping.getGroupingExpressionsList()) {
            if (!keys.contains(key)) {
                keys.add(key);
            }
            positions.add(keys.indexOf(key));
        }
        return positions;
    }

    private static DirectOutput groupingSets(
            PlanNode input, List<Column> keys, List<List<Integer>> sets, List<Measure> measures) {
        List<Column> outputs = keys.stream().map(Column::copy).toList();
        var groupings = new GroupingSets(
                Projections.assign(outputs, keys.stream().map(Column::ref).toList()),
                sets.stream()
                        .map(set -> set.stream().map(outputs::get).collect(Collectors.toSet()))
                        .toList(),
                List.of());
        PlanNode node =
                groupings.aggregate(input, measures.stream().map(Measure::call).toList());
        var fields = new ArrayList<>(fields(outputs, measures));
        fields.add(Conversions.cast(node.columns().getFirst().ref(), DataType.INTEGER));
        return new DirectOutput(node, fields);
    }

    private static List<Expr> fields(List<Column> keys, List<Measure> measures) {
        return Stream.concat(keys.stream().map(Column::ref), measures.stream().map(Measure::result))
                .toList();
    }

    @SuppressWarnings("deprecation") // Older producers write args.
    private Measure measure(AggregateRel.Measure measure) {
        AggregateFunction function = measure.getMeasure();
        Invocation invocation = Invocation.of(
                expressions,
                function.getFunctionReference(),
                function.getArgumentsList(),
                function.getArgsList(),
                function.getOptionsList());
        Measure.requireWhole(function.getPhase(), invocation);
        if (function.getSortsCount() > 0) {
            throw PlanErrors.unsupported(
                    "ordering within the aggregate " + invocation.function().signature());
        }
        Expr filter = measure.hasFilter() ? expressions.condition(measure.getFilter()) : Exprs.TRUE;
        return Measure.read(expressions, invocation, function.getInvocation(), filter, function.getOutputType());
    }
}
