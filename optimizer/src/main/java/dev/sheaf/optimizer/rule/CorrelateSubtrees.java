package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.DependentJoin;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Reference;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.PlanNode.Union;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Copies into a shared subtree the safe conjuncts with outer references that all its readers apply. It then meets the
 * outer values once, and not once for each reader. This must precede decorrelation, which turns such conjuncts into
 * joins; {@link PushPredicatesIntoSubtrees} later does the same for all others.
 *
 * <pre>
 * WITH x AS (...) SELECT ... FROM o, LATERAL (FROM x p, x q WHERE p.a > o.a AND q.a > o.a)
 * </pre>
 *
 * Here {@code a > o.a} goes on top of {@code x}. That is legal because every reader holds the outer reference, and so
 * lies below its binder.
 */
public final class CorrelateSubtrees {
    private final Plan plan;
    private final int[] readers;

    /** By ordinal, the conjuncts of all readers seen so far, over the subtree's own columns. */
    private final Map<Integer, Set<Expr>> common = new HashMap<>();

    private CorrelateSubtrees(Plan plan) {
        this.plan = plan;
        this.readers = new int[plan.subtrees().size()];
    }

    public static Plan apply(Plan plan) {
        return plan.subtrees().isEmpty() ? plan : new CorrelateSubtrees(plan).correlate();
    }

    private Plan correlate() {
        plan.roots().forEach(root -> visit(root.node(), List.of()));
        var subtrees = new ArrayList<>(plan.subtrees());
        // Backwards, because a subtree's readers all come after it.
        for (int ordinal = subtrees.size() - 1; ordinal >= 0; ordinal--) {
            Plan.Subtree subtree = subtrees.get(ordinal);
            List<Expr> conjuncts = List.copyOf(common.getOrDefault(ordinal, Set.of()));
            if (readers[ordinal] > 0) {
                visit(subtree.node(), conjuncts);
            }
            // Once correlated, a volatile subtree would be drawn anew for each outer row.
            if (staysShared(subtree, readers[ordinal]) && !Nodes.isVolatile(subtree.node())) {
                subtrees.set(ordinal, subtree.withNode(Conjuncts.filter(subtree.node(), conjuncts)));
            }
        }
        return new Plan(List.copyOf(subtrees), plan.roots());
    }

    private static boolean staysShared(Plan.Subtree subtree, int readerCount) {
        return subtree.materialization() != Plan.Materialization.NEVER && readerCount > 1;
    }

    /** Rows of {@code node} that fail one of {@code applied} do not count. It may name columns that the node lacks. */
    private void visit(PlanNode node, List<Expr> applied) {
        List<Expr> conjuncts = readingOnly(node::columns, applied);
        Nodes.expressions(node).forEach(this::visitSubqueries);
        switch (node) {
            case Reference reference -> recordReader(reference, conjuncts);
            case Filter(PlanNode input, Expr predicate) ->
                visit(input, Conjuncts.concat(conjuncts, correlated(predicate)));
            case Project project -> visit(project.input(), substitute(conjuncts, renamings(project)));
            case Sort sort -> visit(sort.input(), conjuncts);
            case Aggregate aggregate ->
                visit(
                        aggregate.input(),
                        conjuncts.stream().filter(Conjuncts::respectsEquality).toList());
            case Union union ->
                union.inputs()
                        .forEach(input -> visit(
                                input,
                                substitute(conjuncts, Definitions.byPosition(union.columns(), input.columns()))));
            case Join join
            when join.kind() == Plain.INNER -> {
                List<Expr> all = Conjuncts.concat(conjuncts, correlated(join.condition()));
                Nodes.inputs(join).forEach(input -> visit(input, all));
            }
            case Join join
            when join.kind() != Plain.FULL -> {
                visit(join.left(), conjuncts);
                visit(join.right(), correlated(join.condition()));
            }
            case DependentJoin join -> {
                visit(join.left(), conjuncts);
                visit(join.right(), join.kind() == Plain.INNER ? conjuncts : List.of());
            }
            default -> Nodes.inputs(node).forEach(input -> visit(input, List.of()));
        }
    }

    private void visitSubqueries(Expr expr) {
        Exprs.forEach(expr, part -> {
            if (part instanceof Expr.Subquery subquery) {
                visit(subquery.query(), List.of());
            }
        });
    }

    private void recordReader(Reference reference, List<Expr> conjuncts) {
        List<Column> columns = plan.subtrees().get(reference.ordinal()).node().columns();
        var own = new LinkedHashSet<>(substitute(conjuncts, Definitions.byPosition(reference.columns(), columns)));
        common.computeIfAbsent(reference.ordinal(), _ -> own).retainAll(own);
        readers[reference.ordinal()]++;
    }

    /** Each reads a column too, so none passes an aggregate that has no keys. */
    private static List<Expr> correlated(Expr predicate) {
        return Exprs.conjuncts(predicate).stream()
                .filter(each -> Exprs.anyMatch(each, Expr.OuterRef.class::isInstance))
                .filter(each -> !Exprs.columns(each).isEmpty() && Exprs.isSafe(each))
                .toList();
    }

    private static List<Expr> readingOnly(Supplier<List<Column>> columns, List<Expr> conjuncts) {
        Set<Column> available = conjuncts.isEmpty() ? Set.of() : Set.copyOf(columns.get());
        return conjuncts.stream()
                .filter(each -> Conjuncts.readsOnly(each, available))
                .toList();
    }

    private static Map<Column, Expr> renamings(Project project) {
        Map<Column, Expr> definitions = Definitions.of(project);
        definitions.values().removeIf(value -> !(value instanceof Expr.ColumnRef));
        return definitions;
    }

    private static List<Expr> substitute(List<Expr> conjuncts, Map<Column, Expr> replacements) {
        return conjuncts.stream()
                .map(each -> Exprs.substitute(each, replacements))
                .toList();
    }
}
