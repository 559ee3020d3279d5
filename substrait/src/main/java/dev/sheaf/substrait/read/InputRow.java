package dev.sheaf.substrait.read;

import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Rel;
import java.util.List;
import java.util.stream.Stream;

/**
 * The input of a relation, as its expressions see it. Substrait allows any expression as a key, and a window function
 * in a projection, where Sheaf wants a column. So the node grows by such columns, while the fields stay as they are.
 */
final class InputRow {
    private final Rel owner;
    private final List<Column> fields;
    private PlanNode node;

    InputRow(Rel owner, PlanNode input) {
        this(owner, input, input.columns());
    }

    /** For a join's condition, which reads two inputs and takes no columns from them. */
    InputRow(Rel owner, List<Column> fields) {
        this(owner, Relations.singleRow(), fields);
    }

    private InputRow(Rel owner, PlanNode input, List<Column> fields) {
        this.owner = owner;
        this.node = input;
        this.fields = fields;
    }

    static <T> T field(List<T> fields, int position) {
        if (position < 0 || position >= fields.size()) {
            throw PlanErrors.invalid("there is no field " + position + " in a row of " + fields.size() + " fields");
        }
        return fields.get(position);
    }

    Rel owner() {
        return owner;
    }

    List<Column> fields() {
        return fields;
    }

    /** The input with what has been added so far. */
    PlanNode node() {
        return node;
    }

    Column columnFor(Expr value) {
        if (value instanceof Expr.ColumnRef(Column column)) {
            return column;
        }
        Column column = Column.fresh("key", value.type());
        node = Projections.extend(node, List.of(new Assignment(column, value)));
        return column;
    }

    void addWindow(List<Column> partitionBy, List<SortKey> orderBy, WindowCall call) {
        node = node instanceof PlanNode.Window last
                        && !fields.contains(last.calls().getFirst().column())
                        && last.partitionBy().equals(partitionBy)
                        && last.orderBy().equals(orderBy)
                ? new PlanNode.Window(
                        last.input(),
                        partitionBy,
                        orderBy,
                        Stream.concat(last.calls().stream(), Stream.of(call)).toList())
                : new PlanNode.Window(node, partitionBy, orderBy, List.of(call));
    }
}
