package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Keys a correlated node without its domain. Under {@code WHERE t.a = o.a} the inner column {@code t.a} can stand for
 * the outer one, so that {@code SELECT min(x) FROM t WHERE t.a = o.a} becomes {@code SELECT min(x), a FROM t GROUP BY a}.
 *
 * <p>That also computes rows for values that no outer row has. They find no partner in the end, but they must not raise
 * an error on the way.
 */
final class Substitution {
    private final Correlations correlations;
    private final OuterDomain domain;
    private boolean needsDomain;

    Substitution(PlanNode node, CorrelationId binder, Correlations correlations) {
        this.correlations = correlations;
        var values = new ArrayList<Expr>();
        Nodes.forEach(node, each -> Nodes.expressions(each).forEach(expr -> collectValues(expr, binder, values)));
        domain = new OuterDomain(binder, values.stream().distinct().toList(), this::missingDomain);
        needsDomain = canFailForOtherValues(node) || readsCorrelatedSubtree(node) || mayReadForm(values);
    }

    /** An equal inner value may have the other form, so it cannot stand for an outer one that has a further use. */
    private static boolean mayReadForm(List<Expr> uses) {
        return uses.stream()
                .anyMatch(value -> OuterDomain.hasTwoForms(value.type()) && Collections.frequency(uses, value) > 1);
    }

    List<Expr> values() {
        return domain.values();
    }

    /** The result of {@code push}, unless it cannot do without the domain's rows. */
    Optional<Keyed> attempt(Function<DomainPushdown, Keyed> push) {
        if (needsDomain) {
            return Optional.empty();
        }
        Keyed keyed = push.apply(new DomainPushdown(domain, correlations, this::equate));
        return needsDomain ? Optional.empty() : Optional.of(keyed);
    }

    /** The positions of the values whose NULL makes one of the conjuncts fail. */
    static Set<Integer> comparedValues(OuterDomain domain, List<Expr> conjuncts) {
        var positions = new HashSet<Integer>();
        for (Expr conjunct : conjuncts) {
            if (conjunct instanceof Expr.Call call
                    && call.operation() instanceof Operation.Compare(Comparison comparison)
                    && !comparison.isNullSafe()) {
                call.arguments().stream()
                        .map(domain.values()::indexOf)
                        .filter(position -> position >= 0)
                        .forEach(positions::add);
            }
        }
        return positions;
    }

    /** The whole outer side of an equality is one value, so that a cast around the outer column does not hide it. */
    private static void collectValues(Expr expr, CorrelationId binder, List<Expr> values) {
        if (expr instanceof Expr.OuterRef && Correlations.reads(expr, binder)) {
            values.add(expr);
        }
        for (Expr child : Exprs.children(expr)) {
            if (isEquality(expr) && isFunctionOfOuterRow(child, binder)) {
                values.add(child);
            } else {
                collectValues(child, binder, values);
            }
        }
    }

    private static boolean isFunctionOfOuterRow(Expr expr, CorrelationId binder) {
        return Correlations.reads(expr, binder)
                && Exprs.isSafe(expr)
                && !Exprs.anyMatch(
                        expr,
                        part -> part instanceof Expr.ColumnRef
                                || (part instanceof Expr.OuterRef && !Correlations.reads(part, binder)));
    }

    private static boolean isEquality(Expr expr) {
        return expr instanceof Expr.Call call
                && call.operation() instanceof Operation.Compare(Comparison comparison)
                && (comparison == Comparison.EQUAL || comparison == Comparison.NOT_DISTINCT);
    }

    private boolean canFailForOtherValues(PlanNode node) {
        return correlations.reads(node, domain.binder())
                && (Hazards.canFail(node) || Nodes.inputs(node).stream().anyMatch(this::canFailForOtherValues));
    }

    private boolean readsCorrelatedSubtree(PlanNode node) {
        return node instanceof PlanNode.Reference
                ? correlations.reads(node, domain.binder())
                : Nodes.inputs(node).stream().anyMatch(this::readsCorrelatedSubtree);
    }

    /** Lets the attempt run to its end, where it is thrown away. */
    private PlanNode missingDomain() {
        needsDomain = true;
        return new PlanNode.Values(
                domain.values().stream().map(OuterDomain::columnFor).toList(), List.of());
    }

    private Optional<Keyed> equate(PlanNode input, List<Expr> conjuncts) {
        var remaining = new ArrayList<>(conjuncts);
        var computed = new ArrayList<Assignment>();
        var keys = new ArrayList<Column>();
        for (Expr value : domain.values()) {
            Optional<Expr> inner = removeEquality(value, remaining);
            if (inner.isEmpty()) {
                return Optional.empty();
            }
            if (inner.get() instanceof Expr.ColumnRef(Column column)) {
                keys.add(column);
            } else {
                keys.add(OuterDomain.columnFor(value));
                computed.add(new Assignment(keys.getLast(), inner.get()));
            }
        }
        var keyed = new Keyed(
                Projections.extend(input, computed), List.copyOf(keys), comparedValues(domain, conjuncts), List.of());
        remaining.replaceAll(conjunct -> domain.replace(conjunct, keyed.keyValues()));
        return Optional.of(keyed.under(Projections.filter(keyed.node(), remaining)));
    }

    /** Takes out a conjunct that equates {@code value} with an inner expression, and returns that expression. */
    private Optional<Expr> removeEquality(Expr value, List<Expr> conjuncts) {
        for (int i = 0; i < conjuncts.size(); i++) {
            List<Expr> sides = Exprs.children(conjuncts.get(i));
            if (isEquality(conjuncts.get(i)) && sides.contains(value)) {
                Expr other = sides.get(1 - sides.indexOf(value));
                if (!Correlations.reads(other, domain.binder()) && Exprs.isSafe(other)) {
                    conjuncts.remove(i);
                    return Optional.of(other);
                }
            }
        }
        return Optional.empty();
    }
}
