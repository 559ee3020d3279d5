package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.ColumnRef;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.JoinKind.Mark;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.Projections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replaces a join by a kind that never produces the rows which the filter above it would remove. */
final class JoinStrengthening {
    /** A node with the columns of the join, and the conjuncts that are still to be applied to it. */
    record Result(PlanNode node, List<Expr> conjuncts) {}

    private JoinStrengthening() {}

    /** Null if {@code conjuncts} allow no stronger kind. */
    static @Nullable Result under(List<Expr> conjuncts, Join join) {
        if (conjuncts.isEmpty()) {
            return null;
        }
        return switch (join.kind()) {
            case Mark mark -> markToSemiOrAnti(conjuncts, join, mark);
            case Plain.FULL -> fullToLeft(conjuncts, join);
            case Plain.LEFT ->
                rejectsNullsOf(join.right(), conjuncts)
                        ? new Result(withKind(join, Plain.INNER), conjuncts)
                        : leftToAnti(conjuncts, join);
            case Plain _ -> null;
        };
    }

    private static @Nullable Result markToSemiOrAnti(List<Expr> conjuncts, Join join, Mark mark) {
        Expr marked = mark.column().ref();
        Expr matches = Exprs.and(List.of(join.condition(), mark.test()));
        for (Expr conjunct : conjuncts) {
            boolean semi = conjunct.equals(marked);
            // NOT IN is no anti join: it also drops the rows whose mark is NULL.
            boolean anti = mark.test().equals(Exprs.TRUE) && conjunct.equals(Exprs.not(marked));
            if (semi || anti) {
                var filtering = new Join(semi ? Plain.SEMI : Plain.ANTI, join.left(), join.right(), matches);
                Map<Column, Expr> value = Map.of(mark.column(), semi ? Exprs.TRUE : Exprs.FALSE);
                return new Result(Projections.select(filtering, join.columns(), value), without(conjunct, conjuncts));
            }
        }
        return null;
    }

    private static @Nullable Result fullToLeft(List<Expr> conjuncts, Join join) {
        if (rejectsNullsOf(join.left(), conjuncts)) {
            return new Result(withKind(join, Plain.LEFT), conjuncts);
        }
        if (rejectsNullsOf(join.right(), conjuncts)) {
            var exchanged = new Join(Plain.LEFT, join.right(), join.left(), join.condition());
            return new Result(Projections.select(exchanged, join.columns()), conjuncts);
        }
        return null;
    }

    /** A right column that no match can have as NULL is NULL in exactly the unmatched rows. */
    private static @Nullable Result leftToAnti(List<Expr> conjuncts, Join join) {
        List<Column> rightColumns = join.right().columns();
        for (Expr conjunct : conjuncts) {
            if (conjunct instanceof Call call
                    && call.operation() instanceof Operation.IsNull
                    && call.argument(0) instanceof ColumnRef(Column column)
                    && rightColumns.contains(column)
                    && Conjuncts.rejectsNulls(join.condition(), Set.of(column))) {
                // The projection now defines the right columns, so the input needs others.
                PlanCopier.Copy right = PlanCopier.copy(join.right());
                Map<Column, Expr> renamed =
                        Definitions.byPosition(rightColumns, right.node().columns());
                var anti = new Join(Plain.ANTI, join.left(), right.node(), Exprs.substitute(join.condition(), renamed));
                return new Result(
                        Projections.select(anti, join.columns(), Definitions.nulls(rightColumns)),
                        without(conjunct, conjuncts));
            }
        }
        return null;
    }

    private static boolean rejectsNullsOf(PlanNode side, List<Expr> conjuncts) {
        Set<Column> columns = Set.copyOf(side.columns());
        return conjuncts.stream().anyMatch(conjunct -> Conjuncts.rejectsNulls(conjunct, columns));
    }

    private static Join withKind(Join join, JoinKind kind) {
        return new Join(kind, join.left(), join.right(), join.condition());
    }

    private static List<Expr> without(Expr removed, List<Expr> conjuncts) {
        return conjuncts.stream().filter(conjunct -> !conjunct.equals(removed)).toList();
    }
}
