package dev.sheaf.optimizer.lower;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.WindowCall;
import java.util.List;
import java.util.stream.IntStream;

/**
 * INTERSECT is a semi join and EXCEPT an anti join, in which NULLs are equal. For ALL, each side numbers the copies of
 * a row and the number joins too: three copies EXCEPT ALL two copies leave the third.
 */
final class SetOperations {
    private SetOperations() {}

    static PlanNode toJoin(PlanNode.SetOperation operation) {
        JoinKind kind =
                operation.kind() == PlanNode.SetOperation.Kind.INTERSECT ? JoinKind.Plain.SEMI : JoinKind.Plain.ANTI;
        PlanNode left = operation.left();
        PlanNode right = operation.right();
        return operation.all()
                ? Projections.select(join(kind, numberCopies(left), numberCopies(right)), left.columns())
                : new PlanNode.Aggregate(join(kind, left, right), left.columns(), List.of());
    }

    private static PlanNode numberCopies(PlanNode input) {
        var copy = new WindowCall(Column.fresh("copy", DataType.BIGINT), Ranking.ROW_NUMBER);
        return new PlanNode.Window(input, input.columns(), List.of(), List.of(copy));
    }

    private static PlanNode join(JoinKind kind, PlanNode left, PlanNode right) {
        List<Column> lefts = left.columns();
        List<Column> rights = right.columns();
        List<Expr> matches = IntStream.range(0, lefts.size())
                .mapToObj(i -> Exprs.compare(
                        Comparison.NOT_DISTINCT,
                        lefts.get(i).ref(),
                        rights.get(i).ref()))
                .toList();
        return new PlanNode.Join(kind, left, right, Exprs.and(matches));
    }
}
