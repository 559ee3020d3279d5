package dev.sheaf.optimizer.shape;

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
        List<Key> membership = keys.isEmpty() && residual.isEmpty() ? membershipKeys(test, left, right) : List.of();
        if (!membership.isEmpty()) {
            return new JoinShape(
                    JoinMode.NULL_AWARE_MARK, join.left(), join.right(), membership, Exprs.TRUE, Exprs.TRUE);
        }
        // One inequality matches a large share of all pairs, and only a probe row stops at its first match.
        boolean stopsEarly = keys.isEmpty()
                && !mode(join.kind(), false).emitsPairs()
                && ranges(Exprs.and(residual), join.left(), join.right()).size() == 1;
        boolean buildLeft = join.kind() != JoinKind.Plain.SINGLE
                && !stopsEarly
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
        SideComparison sides = SideComparison.of(conjunct, left, right);
        return sides != null && sides.isEquality()
                ? new Key(sides.first(), sides.second(), sides.comparison().isNullSafe())
                : null;
    }

    /** The keys of an IN, or none if {@code test} is something else. A row's NULLs are kept as the bits of a long. */
    private static List<Key> membershipKeys(Expr test, Set<Column> left, Set<Column> right) {
        var keys = new ArrayList<Key>();
        for (Expr conjunct : Exprs.conjuncts(test)) {
            Key key = asKey(conjunct, left, right);
            if (key == null || key.nullsMatch() || (!keys.isEmpty() && Exprs.canFail(conjunct))) {
                return List.of();
            }
            keys.add(key);
        }
        return keys.size() <= Long.SIZE ? keys : List.of();
    }

    /** Whether it gives every probe row the value of an uncorrelated subquery that may have several rows. */
    public boolean isScalar() {
        return mode == JoinMode.SINGLE && keys.isEmpty() && residual.equals(Exprs.TRUE);
    }

    /** The order comparisons in the residual, with the build side first. */
    public List<SideComparison> ranges() {
        return ranges(residual, build, probe);
    }

    /** As {@link #ranges}, for conjuncts such as {@code ends IS NULL OR at < ends}, which is how a last interval is written. */
    public List<SideComparison> openRanges() {
        var open = new ArrayList<SideComparison>();
        for (Expr conjunct : Exprs.conjuncts(residual)) {
            List<Expr> terms = Exprs.disjuncts(conjunct);
            for (int i = 0; terms.size() == 2 && i < 2; i++) {
                Expr other = terms.get(1 - i);
                ranges(terms.get(i), build, probe).stream()
                        .filter(range ->
                                other.equals(Exprs.isNull(range.first())) || other.equals(Exprs.isNull(range.second())))
                        .forEach(open::add);
            }
        }
        return open;
    }

    private static List<SideComparison> ranges(Expr residual, PlanNode first, PlanNode second) {
        return SideComparison.in(residual, first, second).stream()
                .filter(SideComparison::isRange)
                .toList();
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
