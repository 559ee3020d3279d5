package dev.sheaf.optimizer.sharing;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An aggregate over a {@link QueryBlock}, in base columns.
 *
 * @param keys one for each key of the node
 * @param measures one for each of its calls
 */
record Summary(PlanNode.Aggregate node, QueryBlock block, List<Expr> keys, List<Measure> measures) {
    /** An aggregate call apart from its column, so that equal ones are computed once. */
    record Measure(AggregateFunction function, List<Expr> arguments, Expr filter, DataType type) {
        Stream<Expr> expressions() {
            return Stream.concat(arguments.stream(), Stream.of(filter));
        }

        CallSite site() {
            return Exprs.site(arguments, type);
        }
    }

    static Summary of(PlanNode.Aggregate node, QueryBlock block) {
        return new Summary(
                node,
                block,
                node.keys().stream().map(key -> block.inBaseColumns(key.ref())).toList(),
                node.calls().stream()
                        .map(call -> new Measure(
                                call.function(),
                                call.arguments().stream()
                                        .map(block::inBaseColumns)
                                        .toList(),
                                block.inBaseColumns(call.filter()),
                                call.column().type()))
                        .toList());
    }

    static List<PlanNode> nodes(List<Summary> summaries) {
        return summaries.stream().<PlanNode>map(Summary::node).toList();
    }

    /** The aggregate of {@code measures} by {@code keys} over a plan that covers {@code rows}. */
    static PlanNode build(QueryBlocks blocks, List<QueryBlock> rows, List<Expr> keys, List<Measure> measures) {
        List<Expr> inputs = measures.stream().flatMap(Measure::expressions).toList();
        QueryBlocks.Built built =
                blocks.cover(rows, Stream.concat(keys.stream(), inputs.stream()).toList());
        List<Assignment> keyColumns = keys.stream()
                .map(key -> new Assignment(Column.fresh(key.toString(), key.type()), built.localize(key)))
                .toList();
        Stream<Assignment> passed =
                QueryBlocks.columnsOf(
                                Set.of(), inputs.stream().map(built::localize).toList())
                        .stream()
                        .map(Assignment::passing);
        return new PlanNode.Aggregate(
                built.project(Stream.concat(keyColumns.stream(), passed).toList()),
                keyColumns.stream().map(Assignment::column).toList(),
                measures.stream()
                        .map(each -> new AggregateCall(
                                        Column.fresh(each.function().name(), each.type()),
                                        each.function(),
                                        each.arguments(),
                                        false,
                                        each.filter())
                                .mapExpressions(built::localize))
                        .toList());
    }
}
