package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Reference;
import dev.sheaf.optimizer.simplify.Simplifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves the safe conjuncts that every reader of a shared subtree applies into the subtree. Where readers differ, it
 * gets the OR of their tests too, and they keep their own. Predicates must have been pushed down before, so that each reader's
 * filter lies directly on its reference.
 */
public final class PushPredicatesIntoSubtrees {
    /** Keeps subtrees that each read the one before twice from doubling an OR at every step. */
    private static final int MAX_DISJUNCTION_PARTS = 512;

    private final Plan plan;
    /** By ordinal, the safe conjuncts of each reader, over the subtree's own columns. */
    private final Map<Integer, List<List<Expr>>> readers = new HashMap<>();
    /** By ordinal, the conjuncts of all readers seen so far, over the subtree's own columns. */
    private final Map<Integer, Set<Expr>> common = new HashMap<>();

    private PushPredicatesIntoSubtrees(Plan plan) {
        this.plan = plan;
    }

    public static Plan apply(Plan plan) {
        return plan.subtrees().isEmpty() ? plan : new PushPredicatesIntoSubtrees(plan).push();
    }

    private Plan push() {
        plan.roots().forEach(root -> recordReaders(root.node()));
        var subtrees = new ArrayList<>(plan.subtrees());
        // Backwards, because a subtree's readers all come after it.
        for (int ordinal = subtrees.size() - 1; ordinal >= 0; ordinal--) {
            Plan.Subtree subtree = subtrees.get(ordinal);
            PlanNode node = PushDownPredicates.push(
                    subtree.node(), Conjuncts.concat(List.copyOf(commonTo(ordinal)), wantedByAny(ordinal)));
            subtrees.set(ordinal, new Plan.Subtree(subtree.name(), node, subtree.materialization()));
            recordReaders(node);
        }
        return new Plan(subtrees, plan.roots()).mapNodes(top -> Nodes.transformUp(top, this::withoutCommon));
    }

    private void recordReaders(PlanNode node) {
        switch (node) {
            case Filter(Reference reference, Expr predicate) -> recordReader(reference, Exprs.conjuncts(predicate));
            case Reference reference -> recordReader(reference, List.of());
            default -> Nodes.inputs(node).forEach(this::recordReaders);
        }
    }

    private void recordReader(Reference reference, List<Expr> conjuncts) {
        var own = new LinkedHashSet<Expr>();
        conjuncts.stream().filter(Exprs::isSafe).forEach(each -> own.add(inSubtree(reference, each)));
        readers.computeIfAbsent(reference.ordinal(), _ -> new ArrayList<>()).add(List.copyOf(own));
        common.computeIfAbsent(reference.ordinal(), _ -> own).retainAll(own);
    }

    /** An OR for each column that all readers test, since that goes down as far as its column. Failing that, one of all tests. */
    private List<Expr> wantedByAny(int ordinal) {
        List<List<Expr>> all = readers.getOrDefault(ordinal, List.of());
        if (all.size() < 2) {
            return List.of();
        }
        Predicate<Expr> differs = conjunct -> !commonTo(ordinal).contains(conjunct);
        var wanted = new ArrayList<Expr>();
        for (Column column : Exprs.columns(Exprs.and(all.getFirst()))) {
            wanted.addAll(disjunction(all, differs.and(conjunct -> Conjuncts.readsOnly(conjunct, Set.of(column)))));
        }
        return wanted.isEmpty() ? disjunction(all, differs) : wanted;
    }

    /** The OR of each reader's {@code chosen} conjuncts, as conjuncts: none if a reader has none. */
    private static List<Expr> disjunction(List<List<Expr>> readers, Predicate<Expr> chosen) {
        List<Expr> tests = readers.stream()
                .map(conjuncts -> Exprs.and(conjuncts.stream().filter(chosen).toList()))
                .toList();
        Expr any = Simplifier.simplifyCondition(Exprs.or(tests));
        return PushDownPredicates.parts(any) <= MAX_DISJUNCTION_PARTS ? Exprs.conjuncts(any) : List.of();
    }

    private PlanNode withoutCommon(PlanNode node) {
        if (!(node instanceof Filter(Reference reference, Expr predicate))) {
            return node;
        }
        Set<Expr> pushed = commonTo(reference.ordinal());
        return Conjuncts.filter(
                reference,
                Exprs.conjuncts(predicate).stream()
                        .filter(each -> !pushed.contains(inSubtree(reference, each)))
                        .toList());
    }

    private Set<Expr> commonTo(int ordinal) {
        return common.getOrDefault(ordinal, Set.of());
    }

    private Expr inSubtree(Reference reference, Expr conjunct) {
        List<Column> columns = plan.subtrees().get(reference.ordinal()).node().columns();
        return Exprs.substitute(conjunct, Definitions.byPosition(reference.columns(), columns));
    }
}
