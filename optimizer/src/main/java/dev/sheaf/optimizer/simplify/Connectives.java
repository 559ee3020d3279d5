package dev.sheaf.optimizer.simplify;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.Literal;
import dev.sheaf.logical.plan.Exprs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Three-valued boolean algebra over operands that are already simplified. A term that can fail keeps its place after
 * the terms that guard it.
 */
final class Connectives {
    private Connectives() {}

    static Expr and(List<Expr> operands) {
        List<Expr> conjuncts = withoutRepeats(Exprs.conjuncts(Exprs.and(operands)));
        return conjuncts.contains(Exprs.FALSE) ? Exprs.FALSE : Exprs.and(conjuncts);
    }

    static Expr or(List<Expr> operands) {
        List<Expr> disjuncts = withoutRepeats(Exprs.disjuncts(Exprs.or(operands)));
        if (disjuncts.contains(Exprs.TRUE)) {
            return Exprs.TRUE;
        }
        return disjuncts.size() < 2 ? Exprs.or(disjuncts) : factorCommonConjuncts(disjuncts);
    }

    static Expr not(Expr operand) {
        if (operand instanceof Literal(Scalar value)) {
            return value.isNull() ? operand : new Literal(Scalar.ofBoolean(value.equals(Scalar.FALSE)));
        }
        if (!(operand instanceof Call call)) {
            return Exprs.not(operand);
        }
        return switch (call.operation()) {
            case Operation.Not _ -> call.argument(0);
            case Operation.And _ ->
                or(call.arguments().stream().map(Connectives::not).toList());
            case Operation.Or _ ->
                and(call.arguments().stream().map(Connectives::not).toList());
            case Operation.Compare(Comparison comparison) ->
                Exprs.compare(comparison.negate(), call.argument(0), call.argument(1));
            default -> Exprs.not(operand);
        };
    }

    private static List<Expr> withoutRepeats(List<Expr> terms) {
        if (terms.size() < 2) {
            return terms;
        }
        var seen = new HashSet<Expr>();
        var kept = new ArrayList<Expr>();
        for (Expr term : terms) {
            if (!isRepeatable(term) || seen.add(term)) {
                kept.add(term);
            }
        }
        return kept;
    }

    /** Whether equal copies stand for one value, and are cheap to compare. */
    private static boolean isRepeatable(Expr expr) {
        return !Exprs.isVolatile(expr) && !Exprs.anyMatch(expr, Expr.Subquery.class::isInstance);
    }

    /** {@code (a AND b) OR (a AND c)} becomes {@code a AND (b OR c)}. */
    private static Expr factorCommonConjuncts(List<Expr> disjuncts) {
        Set<Expr> common = commonConjuncts(disjuncts);
        if (common.isEmpty()) {
            return Exprs.or(mergeEqualities(disjuncts));
        }
        var remainders = new ArrayList<Expr>();
        for (Expr disjunct : disjuncts) {
            remainders.add(Exprs.and(Exprs.conjuncts(disjunct).stream()
                    .filter(conjunct -> !isRepeatable(conjunct) || !common.contains(conjunct))
                    .toList()));
        }
        var factored = new ArrayList<>(common);
        factored.add(or(remainders));
        return and(factored);
    }

    private static Set<Expr> commonConjuncts(List<Expr> disjuncts) {
        Set<Expr> shared = repeatableConjuncts(disjuncts.getFirst());
        for (int i = 1; i < disjuncts.size() && !shared.isEmpty(); i++) {
            shared.retainAll(repeatableConjuncts(disjuncts.get(i)));
        }
        var common = new LinkedHashSet<Expr>();
        boolean guarded = false;
        for (Expr conjunct : Exprs.conjuncts(disjuncts.getFirst())) {
            if (isRepeatable(conjunct) && shared.contains(conjunct) && !(guarded && Exprs.canFail(conjunct))) {
                common.add(conjunct);
            } else {
                guarded = true;
            }
        }
        return common;
    }

    private static Set<Expr> repeatableConjuncts(Expr expr) {
        return Exprs.conjuncts(expr).stream()
                .filter(Connectives::isRepeatable)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** {@code x = 1 OR x IN (2, 3)} becomes one IN, in the place of its first term. */
    private static List<Expr> mergeEqualities(List<Expr> disjuncts) {
        var valuesByOperand = new HashMap<Expr, List<Scalar>>();
        for (Expr disjunct : disjuncts) {
            Membership term = Membership.of(disjunct);
            if (term != null) {
                valuesByOperand
                        .computeIfAbsent(term.operand(), _ -> new ArrayList<>())
                        .addAll(term.values());
            }
        }
        var merged = new ArrayList<Expr>();
        for (Expr disjunct : disjuncts) {
            Membership term = Membership.of(disjunct);
            if (term == null) {
                merged.add(disjunct);
            } else {
                List<Scalar> values = valuesByOperand.remove(term.operand());
                if (values != null) {
                    merged.add(ComparisonSimplifier.in(term.operand(), values));
                }
            }
        }
        return merged;
    }

    private record Membership(Expr operand, List<Scalar> values) {
        static @Nullable Membership of(Expr expr) {
            if (!(expr instanceof Call call) || !isRepeatable(call)) {
                return null;
            }
            if (call.operation() instanceof Operation.In(List<Scalar> values)) {
                return new Membership(call.argument(0), values);
            }
            return call.operation().equals(new Operation.Compare(Comparison.EQUAL))
                            && call.argument(1) instanceof Literal(Scalar value)
                    ? new Membership(call.argument(0), List.of(value))
                    : null;
        }
    }
}
