package dev.sheaf.optimizer.simplify;

import dev.sheaf.exec.eval.Constants;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.scalar.json.JsonSearching;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.Literal;
import dev.sheaf.logical.plan.Exprs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Folds constants and brings an expression to the form that rules and scans recognize: flat AND and OR, NOT at the
 * leaves, literals on the right of comparisons, and columns out of their casts.
 *
 * <p>A constant that fails stays as it is, so {@code CASE WHEN x > 0 THEN 1 / 0 END} fails only if a row gets there.
 */
public final class Simplifier {
    private Simplifier() {}

    public static Expr simplify(Expr expr) {
        if (!(expr instanceof Call call)) {
            return Exprs.mapChildren(expr, Simplifier::simplify);
        }
        return switch (call.operation()) {
            case Operation.And _ -> Connectives.and(simplifyAll(Exprs.conjuncts(call)));
            case Operation.Or _ -> Connectives.or(simplifyAll(Exprs.disjuncts(call)));
            default -> simplifyCall((Call) Exprs.mapChildren(call, Simplifier::simplify));
        };
    }

    /** As {@link #simplify}, for a condition that keeps a row only when true, so that NULL may become FALSE. */
    public static Expr simplifyCondition(Expr condition) {
        var conjuncts = new ArrayList<Expr>();
        for (Expr conjunct : Exprs.conjuncts(simplify(condition))) {
            conjuncts.add(nullAsFalse(withoutTruthTest(conjunct)));
        }
        return Connectives.and(conjuncts);
    }

    private static List<Expr> simplifyAll(List<Expr> exprs) {
        var simplified = new ArrayList<Expr>(exprs.size());
        exprs.forEach(expr -> simplified.add(simplify(expr)));
        return simplified;
    }

    private static Expr withoutTruthTest(Expr conjunct) {
        if (conjunct instanceof Call call && call.arguments().size() == 2) {
            Expr second = call.argument(1);
            if (call.operation().equals(new Operation.Compare(Comparison.NOT_DISTINCT)) && second.equals(Exprs.TRUE)) {
                return call.argument(0);
            }
            if (call.operation() instanceof Operation.Coalesce && second.equals(Exprs.FALSE)) {
                return call.argument(0);
            }
        }
        return conjunct;
    }

    private static Expr nullAsFalse(Expr condition) {
        if (!Exprs.anyMatch(condition, Simplifier::isNull)) {
            return condition;
        }
        if (!(condition instanceof Call call)) {
            return isNull(condition) ? Exprs.FALSE : condition;
        }
        return switch (call.operation()) {
            case Operation.And _ ->
                Connectives.and(
                        call.arguments().stream().map(Simplifier::nullAsFalse).toList());
            case Operation.Or _ ->
                Connectives.or(
                        call.arguments().stream().map(Simplifier::nullAsFalse).toList());
            default -> condition;
        };
    }

    private static Expr simplifyCall(Call call) {
        if (call.arguments().stream().allMatch(Literal.class::isInstance) && !Exprs.isVolatile(call)) {
            Scalar value = valueOf(call);
            return value == null ? call : new Literal(value);
        }
        return switch (call.operation()) {
            case Operation.Not _ -> Connectives.not(call.argument(0));
            case Operation.Compare(Comparison comparison) ->
                ComparisonSimplifier.compare(comparison, call.argument(0), call.argument(1));
            case Operation.In(List<Scalar> values) -> ComparisonSimplifier.in(call.argument(0), values);
            case Operation.Case _ -> simplifyCase(call);
            case Operation.Coalesce _ -> simplifyCoalesce(call);
            case Operation.Cast _ -> call.argument(0).type().equals(call.type()) ? call.argument(0) : call;
            case Operation.Invoke(ScalarFunction function) ->
                function.isStrict() && call.arguments().stream().anyMatch(Simplifier::isNull)
                        ? Exprs.nullOf(call.type())
                        : JsonSearching.isSearch(function)
                                ? JsonSimplifier.search(call)
                                : ComparisonSimplifier.searchOfList(function.name(), call);
            case Operation.IsNull _,
                    Operation.And _,
                    Operation.Or _,
                    Operation.Let _,
                    Operation.Try _,
                    Operation.Variable _ -> call;
        };
    }

    /** The value of an expression that reads no column, or null if computing it fails or it is large. */
    public static @Nullable Scalar valueOf(Expr constant) {
        return Constants.fold(Exprs.bind(constant, column -> {
            throw new IllegalArgumentException("Not a constant: " + column);
        }));
    }

    private static Expr simplifyCase(Call call) {
        var kept = new ArrayList<Expr>();
        Expr otherwise = call.arguments().getLast();
        for (int i = 0; i + 1 < call.arguments().size(); i += 2) {
            Expr when = call.argument(i);
            if (when.equals(Exprs.TRUE)) {
                otherwise = call.argument(i + 1);
                break;
            }
            if (!(when instanceof Literal)) {
                kept.add(when);
                kept.add(call.argument(i + 1));
            }
        }
        kept.add(otherwise);
        return withArguments(call, kept);
    }

    private static Expr simplifyCoalesce(Call call) {
        var kept = new ArrayList<Expr>();
        for (Expr argument : call.arguments()) {
            if (!isNull(argument)) {
                kept.add(argument);
                if (argument instanceof Literal) {
                    break;
                }
            }
        }
        return withArguments(call, kept);
    }

    private static Expr withArguments(Call choice, List<Expr> arguments) {
        return arguments.size() == 1
                ? arguments.getFirst()
                : new Call(choice.operation(), List.copyOf(arguments), choice.type());
    }

    static boolean isNull(Expr expr) {
        return expr instanceof Literal(Scalar value) && value.isNull();
    }
}
