package dev.sheaf.substrait.read;

import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.PlanNode;
import io.substrait.proto.RelCommon;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;

/** A relation before its {@code emit}: the fields of its direct output, as expressions over a node. */
record DirectOutput(PlanNode node, List<Expr> fields) {
    static DirectOutput of(PlanNode node) {
        return of(node, node.columns());
    }

    static DirectOutput of(PlanNode node, List<Column> columns) {
        return new DirectOutput(node, columns.stream().<Expr>map(Column::ref).toList());
    }

    PlanNode emit(RelCommon common) {
        return common.hasEmit() ? select(common.getEmit().getOutputMappingList()) : toNode();
    }

    PlanNode toNode() {
        return select(IntStream.range(0, fields.size()).boxed().toList());
    }

    /** Only the chosen fields are computed, and each once, since a subquery or a volatile call cannot stand twice. */
    PlanNode select(List<Integer> positions) {
        var computed = new Projection();
        var arranged = new Projection();
        var columns = new HashMap<Integer, Column>();
        for (int position : positions) {
            Expr value = InputRow.field(fields, position);
            String name = value instanceof Expr.ColumnRef(Column source) ? source.name() : "field" + position;
            arranged.add(
                    name,
                    columns.computeIfAbsent(position, _ -> computed.add(name, value))
                            .ref());
        }
        return arranged.over(computed.over(node));
    }
}
