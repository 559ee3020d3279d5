package dev.sheaf.optimizer.shape;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.expr.Operations;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.physical.join.JoinMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a logical join runs as a hash join: which side is built, and which equalities are its keys.
 *
 * @param residual the rest of the condition
 * @param markTest TRUE unless it is a mark join that must test each match
 */
public record JoinShape(JoinMode mode, PlanNode probe, PlanNode build, List<Key> keys, Expr residual, Expr markTest) {
    /** What one more build column costs, beside the cost of a build row. */
    private static final double COLUMN_WEIGHT = 0.15;

    private static final Set<String> SHIFTS = Set.of("+", "-");

    public record Key(Expr probe, Expr build, boolean nullsMatch) {
        Key flip() {
            return new Key(build, probe, nullsMatch);
        }
    }

    /** Builds on the smaller side, unless the kind of join can only be probed from the left. */
    public static JoinShape of(PlanNode.Join join, Estimator estimator) {
        Set<Column> left = Set.copyOf(join.left().columns());
        Set<Column> right = Set.copyOf(join.right().columns());
        var keys = new ArrayList<Key>();
        var residual = new ArrayList<Expr>();
        for (Expr conjunct : Exprs.conjuncts(join.condition())) {
            Key key = asKey(conjunct, left, right);
            // A key is computed for every row, so one that can fail must not have had a guard before it.
            boolean guarded = !residual.isEmpty() || (!keys.isEmpty() && !onlyShifts(conjunct));
            if (key == null || (guarded && Exprs.canFail(conjunct))) {
                residual.add(conjunct);
            } else {
                keys.add(key);
            }
        }
        Expr test = join.kind() instanceof JoinKind.Mark mark ? mark.test() : Exprs.TRUE;
        Key membership = keys.isEmpty() && residual.isEmpty() ? asKey(test, left, right) : null;
        if (membership != null && !membership.nullsMatch()) {
            return new JoinShape(
                    JoinMode.NULL_AWARE_MARK, join.left(), join.right(), List.of(membership), Exprs.TRUE, Exprs.TRUE);
        }
        boolean buildLeft = join.kind() != JoinKind.Plain.SINGLE
                && weight(join.left(), estimator) < weight(join.right(), estimator);
        JoinMode mode = mode(join.kind(), buildLeft);
        return buildLeft
                ? new JoinShape(
                        mode,
                        join.right(),
                        join.left(),
                        keys.stream().map(Key::flip).toList(),
                        Exprs.and(residual),
                        test)
                : new JoinShape(mode, join.left(), join.right(), keys, Exprs.and(residual), test);
    }

    /**
     * Whether it can fail only by an addition or subtraction that overflows. No earlier key counts as a guard against
     * that, or {@code a.id = b.id AND a.day = b.day + 1} would test every pair of rows with the same id.
     */
    private static boolean onlyShifts(Expr conjunct) {
        return !Exprs.anyMatch(
                conjunct,
                part -> part instanceof Expr.Call call
                        && Operations.canFail(call.operation(), call.site())
                        && !(call.operation() instanceof Operation.Invoke(ScalarFunction function)
                                && SHIFTS.contains(function.name())));
    }

    private static double weight(PlanNode side, Estimator estimator) {
        return estimator.rows(side) * (1 + COLUMN_WEIGHT * side.columns().size());
    }

    /** The conjunct as a key whose probe side is the left, if it is one. */
    private static @Nullable Key asKey(Expr conjunct, Set<Column> left, Set<Column> right) {
        if (!(conjunct instanceof Expr.Call call
                        && call.operation() instanceof Operation.Compare(Comparison comparison)
                        && (comparison == Comparison.EQUAL || comparison == Comparison.NOT_DISTINCT))
                || Exprs.isVolatile(conjunct)) {
            return null;
        }
        var key = new Key(call.argument(0), call.argument(1), comparison == Comparison.NOT_DISTINCT);
        return Stream.of(key, key.flip())
                .filter(each -> readsOnly(each.probe(), left) && readsOnly(each.build(), right))
                .findFirst()
                .orElse(null);
    }

    private static boolean readsOnly(Expr expr, Set<Column> side) {
        Set<Column> columns = Exprs.columns(expr);
        return !columns.isEmpty() && side.containsAll(columns);
    }

    private static JoinMode mode(JoinKind kind, boolean buildLeft) {
        return switch (kind) {
            case JoinKind.Plain.INNER -> JoinMode.INNER;
            case JoinKind.Plain.FULL -> JoinMode.FULL;
            case JoinKind.Plain.SINGLE -> JoinMode.SINGLE;
            case JoinKind.Plain.LEFT -> buildLeft ? JoinMode.BUILD_OUTER : JoinMode.PROBE_OUTER;
            case JoinKind.Plain.SEMI -> buildLeft ? JoinMode.BUILD_SEMI : JoinMode.PROBE_SEMI;
            case JoinKind.Plain.ANTI -> buildLeft ? JoinMode.BUILD_ANTI : JoinMode.PROBE_ANTI;
            case JoinKind.Mark _ -> buildLeft ? JoinMode.BUILD_MARK : JoinMode.PROBE_MARK;
        };
    }
}
