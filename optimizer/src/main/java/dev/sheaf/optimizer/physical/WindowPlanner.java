package dev.sheaf.optimizer.physical;

import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.optimizer.shape.RankLimit;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.window.PositionExec;
import dev.sheaf.physical.window.RankCutoffExec;
import dev.sheaf.physical.window.WindowExec;
import dev.sheaf.physical.window.WindowSpec;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans a window over a projection that computes its functions' arguments. */
final class WindowPlanner {
    private WindowPlanner() {}

    /** {@code limit} is what a filter above will ask of its ranks. */
    static Planned plan(PlanNode.Window window, Planned input, @Nullable RankLimit limit) {
        Projection filters = Projection.keeping(input.columns());
        List<WindowCall> decided = window.calls().stream()
                .map(call -> call.with(call.arguments(), filters.repeatable("filter", call.filter())))
                .toList();
        Projection operands = Projection.keeping(input.columns());
        List<WindowCall> calls =
                decided.stream().map(call -> project(call, operands)).toList();
        Planned projected = input.project(filters.assignments()).project(operands.assignments());
        List<Column> position = List.of();
        if (window.orderBy().isEmpty() && calls.stream().anyMatch(WindowCall::dependsOnPeerOrder)) {
            // So row_number() OVER () counts the rows of a file as they stand there, on any number of threads.
            position = List.of(Column.fresh("morsel", DataType.BIGINT), Column.fresh("number", DataType.BIGINT));
            projected = new Planned(
                    new PositionExec(projected.exec()),
                    Stream.concat(projected.columns().stream(), position.stream())
                            .toList());
        }
        ColumnPositions layout = projected.layout();
        List<SortColumn> partitionBy = ascending(window.partitionBy(), layout);
        List<SortColumn> orderBy = window.orderBy().stream().map(layout::bind).toList();
        List<SortColumn> peerOrder = ascending(position, layout);
        Exec rows = projected.exec();
        if (limit != null) {
            boolean byPosition = orderBy.isEmpty() && limit.ranking() == Ranking.ROW_NUMBER;
            rows = cutOff(rows, partitionBy, byPosition ? peerOrder : orderBy, limit);
        }
        var exec = new WindowExec(
                rows,
                partitionBy,
                orderBy,
                peerOrder,
                calls.stream().map(call -> bind(call, layout)).toList());
        List<Column> results = calls.stream().map(WindowCall::column).toList();
        return new Planned(
                        exec,
                        Stream.concat(projected.columns().stream(), results.stream())
                                .toList())
                .project(Stream.concat(input.columns().stream(), results.stream())
                        .map(Assignment::passing)
                        .toList());
    }

    private static Exec cutOff(Exec input, List<SortColumn> partitionBy, List<SortColumn> keys, RankLimit limit) {
        return keys.isEmpty() || limit.count() > RankCutoffExec.MAX_COUNT
                ? input
                : new RankCutoffExec(
                        input,
                        partitionBy,
                        keys.getFirst(),
                        (int) limit.count(),
                        limit.ranking() == Ranking.DENSE_RANK);
    }

    private static List<SortColumn> ascending(List<Column> keys, ColumnPositions layout) {
        return keys.stream()
                .map(key -> layout.bind(new SortKey(key, false, false)))
                .toList();
    }

    private static WindowCall project(WindowCall call, Projection operands) {
        List<Expr> arguments = call.arguments().stream()
                .map(each -> project(Exprs.canFail(each) ? Exprs.when(call.filter(), each) : each, operands))
                .toList();
        return call.with(arguments, project(call.filter(), operands));
    }

    private static Expr project(Expr value, Projection operands) {
        return value instanceof Expr.Literal
                ? value
                : operands.columnFor(value.toString(), value).ref();
    }

    private static WindowSpec bind(WindowCall call, ColumnPositions layout) {
        return new WindowSpec(
                call.function(),
                call.site(),
                layout.bind(call.arguments()),
                layout.bindPredicate(call.filter()),
                call.frame());
    }
}
