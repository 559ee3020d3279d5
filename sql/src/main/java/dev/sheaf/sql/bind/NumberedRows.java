package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.RowOrder;
import dev.sheaf.logical.builder.WindowCalls;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import java.util.List;
import java.util.function.UnaryOperator;

/** Rows with their places, from 1. Without sort keys those follow the order in which one thread would read the rows. */
record NumberedRows(PlanNode node, Column place) {
    static NumberedRows of(PlanNode input, List<SortKey> keys, Ranking ranking) {
        var call = new WindowCall(Column.fresh("place", DataType.BIGINT), ranking);
        return new NumberedRows(new PlanNode.Window(input, List.of(), keys, List.of(call)), call.column());
    }

    /** In the order of the input's ORDER BY, if it has one. */
    static NumberedRows of(PlanNode input) {
        RowOrder order = RowOrder.of(input);
        return of(order.node(), order.keys(), Ranking.ROW_NUMBER);
    }

    /** The rows up to the place that {@code last} makes of the number of all rows. */
    NumberedRows upTo(UnaryOperator<Expr> last, Calls calls) {
        WindowCall count =
                WindowCalls.aggregate(calls.aggregate("count", List.of(), false, Exprs.TRUE), WindowFrame.DEFAULT);
        return new NumberedRows(new PlanNode.Window(node, List.of(), List.of(), List.of(count)), place)
                .upTo(last.apply(count.column().ref()));
    }

    NumberedRows upTo(Expr last) {
        return new NumberedRows(
                new PlanNode.Filter(node, Predicates.compare(Comparison.LESS_OR_EQUAL, place.ref(), last)), place);
    }

    PlanNode sorted() {
        return new PlanNode.Sort(node, List.of(new SortKey(place, false, false)));
    }
}
