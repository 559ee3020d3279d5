package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lifts the correlated filters and projections off the top of a dependent join's right input, so that the join itself
 * can evaluate them. In {@code EXISTS (SELECT * FROM t WHERE t.a > o.a AND t.b = 1)}, {@code t.a > o.a} becomes the
 * join's condition, and nothing correlated is left.
 *
 * <p>What stays behind then meets rows that a lifted predicate used to remove, so whatever can fail is lifted as well.
 */
final class PullUp {
    /** The rows of {@code node} that pass {@code predicates} in turn, with {@code values} for the columns it lacks. */
    record Lifted(PlanNode node, List<Expr> predicates, Map<Column, Expr> values) {
        static Lifted nothing(PlanNode node) {
            return new Lifted(node, List.of(), Map.of());
        }
    }

    private final CorrelationId binder;
    private final Correlations correlations;

    PullUp(CorrelationId binder, Correlations correlations) {
        this.binder = binder;
        this.correlations = correlations;
    }

    Lifted lift(PlanNode node) {
        if (!correlations.reads(node, binder)) {
            return Lifted.nothing(node);
        }
        return switch (node) {
            case PlanNode.Sort sort -> lift(sort.input());
            case PlanNode.Filter filter -> filter(filter, lift(filter.input()), filter.predicate());
            case PlanNode.Project project -> project(project, lift(project.input()), project.assignments());
            case PlanNode.Values(List<Column> columns, List<List<Expr>> rows)
            when rows.size() == 1 ->
                project(node, Lifted.nothing(Projections.ONE_ROW), Projections.assign(columns, rows.getFirst()));
            case PlanNode.Join join when join.kind() == Plain.INNER -> innerJoin(join);
            case PlanNode.Join join when join.kind() != Plain.FULL -> leftInput(join);
            case PlanNode.DependentJoin join when join.kind() != Plain.FULL -> leftInput(join);
            default -> Lifted.nothing(node);
        };
    }

    private Lifted filter(PlanNode original, Lifted input, Expr predicate) {
        PlanNode node = input.node();
        boolean perOuterRow = correlations.reads(node, binder);
        var lifted = new ArrayList<>(input.predicates());
        var staying = new ArrayList<Expr>();
        for (Expr conjunct : Exprs.conjuncts(Exprs.substitute(predicate, input.values()))) {
            if (Correlations.reads(conjunct, binder) || (perOuterRow && isGlobalAggregate(node))) {
                lifted.add(conjunct);
            } else if (!Exprs.canFail(conjunct) || (lifted.isEmpty() && !perOuterRow)) {
                staying.add(conjunct);
            } else if (node instanceof PlanNode.Join) {
                // It may be what joins the two sides, which would be left a cross product.
                return Lifted.nothing(original);
            } else {
                lifted.add(conjunct);
            }
        }
        return new Lifted(Projections.filter(node, staying), lifted, input.values());
    }

    static boolean isGlobalAggregate(PlanNode node) {
        return node instanceof PlanNode.Aggregate aggregate && aggregate.keys().isEmpty();
    }

    private static Lifted project(PlanNode original, Lifted input, List<Assignment> assignments) {
        var values = new HashMap<>(input.values());
        for (Assignment assignment : assignments) {
            if (Exprs.isVolatile(assignment.value())) {
                return Lifted.nothing(original);
            }
            if (!assignment.isPassThrough()) {
                values.put(assignment.column(), Exprs.substitute(assignment.value(), input.values()));
            }
        }
        return new Lifted(input.node(), input.predicates(), values);
    }

    private Lifted innerJoin(PlanNode.Join join) {
        Lifted left = lift(join.left());
        Lifted right = lift(join.right());
        var predicates = new ArrayList<>(left.predicates());
        predicates.addAll(right.predicates());
        var values = new HashMap<>(left.values());
        values.putAll(right.values());
        var product = new PlanNode.Join(Plain.INNER, left.node(), right.node(), Exprs.TRUE);
        return filter(join, new Lifted(product, predicates, values), join.condition());
    }

    /** A filter on the left input of any join but a full one may as well follow the join. */
    private Lifted leftInput(PlanNode join) {
        Lifted left = lift(Nodes.inputs(join).getFirst());
        if (!left.values().isEmpty() || Hazards.canFail(join)) {
            return Lifted.nothing(join);
        }
        PlanNode rejoined =
                Nodes.withInputs(join, List.of(left.node(), Nodes.inputs(join).getLast()));
        return new Lifted(rejoined, left.predicates(), Map.of());
    }
}
