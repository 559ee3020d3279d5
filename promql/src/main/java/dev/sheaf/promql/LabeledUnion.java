package dev.sheaf.promql;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows of several inputs, with the labels of any.
 *
 * @param values the columns that all inputs have besides their labels
 */
record LabeledUnion(PlanNode node, Map<String, Expr> labels, List<Column> values) {
    /** The inputs are one or more, and their values match by position and type. */
    static LabeledUnion of(List<Input> inputs) {
        List<Column> values = inputs.getFirst().values.stream()
                .map(value -> Column.fresh(
                        value instanceof Expr.ColumnRef(Column from) ? from.name() : "value", value.type()))
                .toList();
        var columns = new ArrayList<>(values);
        var varying = new ArrayList<String>();
        var labels = new LinkedHashMap<String, Expr>();
        inputs.stream()
                .flatMap(input -> input.labels.keySet().stream())
                .distinct()
                .forEach(name -> {
                    List<Expr> sources = inputs.stream()
                            .map(input -> input.label(name))
                            .distinct()
                            .toList();
                    if (sources.size() == 1 && sources.getFirst() instanceof Expr.Literal same) {
                        labels.put(name, same);
                    } else {
                        varying.add(name);
                        columns.add(Column.fresh(name, DataType.VARCHAR));
                        labels.put(name, columns.getLast().ref());
                    }
                });
        var nodes = new ArrayList<PlanNode>();
        for (Input input : inputs) {
            var projection = new Projection();
            input.values.forEach(value -> projection.add("value", value));
            varying.forEach(name -> projection.add(name, input.label(name)));
            nodes.add(projection.over(input.node));
        }
        return new LabeledUnion(new PlanNode.Union(List.copyOf(nodes), List.copyOf(columns)), labels, values);
    }

    record Input(PlanNode node, Map<String, Expr> labels, List<Expr> values) {
        Expr label(String name) {
            return labels.getOrDefault(name, Formulas.NO_LABEL);
        }
    }
}
