package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.optimizer.simplify.Simplifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds safe predicates on one input of a join that follow from conjuncts which cannot themselves move there. */
final class ImpliedPredicates {
    private ImpliedPredicates() {}

    /** @param columns the columns of {@code input} */
    static List<Expr> on(PlanNode input, Set<Column> columns, List<Expr> conjuncts) {
        var implied = new ArrayList<Expr>();
        if (conjuncts.isEmpty()) {
            return implied;
        }
        var nullSupplied = new HashSet<Column>();
        addNullSupplied(input, nullSupplied);
        for (Expr conjunct : conjuncts) {
            implied.addAll(Exprs.conjuncts(ofDisjunction(conjunct, columns)));
            if (!nullSupplied.isEmpty()) {
                implied.addAll(notNull(conjunct, columns, nullSupplied));
            }
        }
        return implied;
    }

    /** For {@code a}, {@code (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)} implies {@code a.x IN (1, 3)}. */
    private static Expr ofDisjunction(Expr conjunct, Set<Column> columns) {
        List<Expr> disjuncts = Exprs.disjuncts(conjunct);
        if (disjuncts.size() < 2) {
            return Exprs.TRUE;
        }
        var weakened = new ArrayList<Expr>();
        for (Expr disjunct : disjuncts) {
            List<Expr> local = Exprs.conjuncts(disjunct).stream()
                    .filter(each -> Conjuncts.readsOnly(each, columns) && Exprs.isSafe(each))
                    .toList();
            if (local.isEmpty()) {
                return Exprs.TRUE;
            }
            weakened.add(Exprs.and(local));
        }
        return Simplifier.simplifyCondition(Exprs.or(weakened));
    }

    /** Worth stating only where it strengthens an outer join on its way down. */
    private static List<Expr> notNull(Expr conjunct, Set<Column> columns, Set<Column> nullSupplied) {
        return Exprs.columns(conjunct).stream()
                .filter(column -> columns.contains(column) && nullSupplied.contains(column))
                .filter(column -> Conjuncts.rejectsNulls(conjunct, Set.of(column)))
                .map(column -> Exprs.not(Exprs.isNull(column.ref())))
                .toList();
    }

    private static void addNullSupplied(PlanNode node, Set<Column> columns) {
        if (node instanceof Join join && join.kind() == Plain.FULL) {
            columns.addAll(join.columns());
        } else if (node instanceof Join join && join.kind() == Plain.LEFT) {
            addNullSupplied(join.left(), columns);
            columns.addAll(join.right().columns());
        } else if (node instanceof Join || node instanceof Filter || node instanceof Project) {
            Nodes.inputs(node).forEach(input -> addNullSupplied(input, columns));
        }
    }
}
