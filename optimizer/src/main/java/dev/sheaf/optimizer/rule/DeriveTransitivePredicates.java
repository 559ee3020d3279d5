package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.ColumnRef;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.PlanNode.Unnest;
import dev.sheaf.logical.plan.PlanNode.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Carries a predicate on a join key over to the other side: {@code a.k = b.k AND a.k < 10} also filters {@code b}.
 * Any side whose unmatched rows are dropped can receive one. Predicates must have been pushed down before.
 */
public final class DeriveTransitivePredicates {
    /** For each node, the safe predicates on one column that all its rows meet. */
    private final IdentityHashMap<PlanNode, Map<Column, Set<Expr>>> facts = new IdentityHashMap<>();

    private record KeyPair(Column left, Column right) {}

    private DeriveTransitivePredicates() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(new DeriveTransitivePredicates()::derive);
    }

    private PlanNode derive(PlanNode node) {
        if (!(node instanceof Join join) || join.kind() == Plain.FULL) {
            return Nodes.mapInputs(node, this::derive);
        }
        var forLeft = new ArrayList<Expr>();
        var forRight = new ArrayList<Expr>();
        for (KeyPair keys : keyPairs(join)) {
            forRight.addAll(missing(join.right(), keys.right(), carried(join.left(), keys.left(), keys.right())));
            if (dropsUnmatchedLeft(join)) {
                forLeft.addAll(missing(join.left(), keys.left(), carried(join.right(), keys.right(), keys.left())));
            }
        }
        return new Join(join.kind(), derive(join.left(), forLeft), derive(join.right(), forRight), join.condition());
    }

    private PlanNode derive(PlanNode input, List<Expr> added) {
        return derive(added.isEmpty() ? input : PushDownPredicates.push(input, added));
    }

    private List<Expr> carried(PlanNode source, Column from, Column to) {
        return factsOf(source).getOrDefault(from, Set.of()).stream()
                .map(fact -> Exprs.substitute(fact, Map.of(from, to.ref())))
                .toList();
    }

    private List<Expr> missing(PlanNode target, Column column, List<Expr> predicates) {
        Set<Expr> known = factsOf(target).getOrDefault(column, Set.of());
        return predicates.stream().filter(each -> !known.contains(each)).toList();
    }

    private Map<Column, Set<Expr>> factsOf(PlanNode node) {
        Map<Column, Set<Expr>> known = facts.get(node);
        if (known == null) {
            known = switch (node) {
                case Filter filter -> factsOfFilter(filter);
                case Join join -> join.kind() == Plain.FULL ? Map.of() : factsOfJoin(join);
                case Project _, Unnest _, Aggregate _, Window _, Sort _, Limit _ ->
                    factsOf(Nodes.inputs(node).getFirst());
                default -> Map.of();
            };
            facts.put(node, known);
        }
        return known;
    }

    private Map<Column, Set<Expr>> factsOfFilter(Filter filter) {
        var known = new HashMap<>(factsOf(filter.input()));
        var added = new HashMap<Column, List<Expr>>();
        for (Expr conjunct : Exprs.conjuncts(filter.predicate())) {
            Set<Column> columns = Exprs.columns(conjunct);
            if (columns.size() == 1 && isWorthCarrying(conjunct)) {
                added.computeIfAbsent(columns.iterator().next(), _ -> new ArrayList<>())
                        .add(conjunct);
            }
        }
        added.forEach((column, conjuncts) -> add(known, column, conjuncts));
        return known;
    }

    private static boolean isWorthCarrying(Expr conjunct) {
        boolean isNotNull = conjunct instanceof Call call
                && call.operation() instanceof Operation.Not
                && call.argument(0) instanceof Call operand
                && operand.operation() instanceof Operation.IsNull;
        return !isNotNull && Exprs.isSafe(conjunct) && Conjuncts.respectsEquality(conjunct);
    }

    private Map<Column, Set<Expr>> factsOfJoin(Join join) {
        if (!dropsUnmatchedLeft(join)) {
            return factsOf(join.left());
        }
        var known = new HashMap<>(factsOf(join.left()));
        known.putAll(factsOf(join.right()));
        for (KeyPair keys : keyPairs(join)) {
            add(known, keys.right(), carried(join.left(), keys.left(), keys.right()));
            add(known, keys.left(), carried(join.right(), keys.right(), keys.left()));
        }
        return known;
    }

    /** Replaces the column's set, which the inputs' maps may share. */
    private static void add(Map<Column, Set<Expr>> known, Column column, List<Expr> predicates) {
        if (!predicates.isEmpty()) {
            var all = new LinkedHashSet<>(known.getOrDefault(column, Set.of()));
            all.addAll(predicates);
            known.put(column, all);
        }
    }

    private static boolean dropsUnmatchedLeft(Join join) {
        return join.kind() == Plain.INNER || join.kind() == Plain.SEMI;
    }

    private static List<KeyPair> keyPairs(Join join) {
        var pairs = new ArrayList<KeyPair>();
        for (Equality equality : Equality.between(join)) {
            if (equality.left() instanceof ColumnRef(Column left)
                    && equality.right() instanceof ColumnRef(Column right)) {
                pairs.add(new KeyPair(left, right));
            }
        }
        return pairs;
    }
}
