package dev.sheaf.optimizer.sharing;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A predicate that passes every row that any of several readers wants: the conjuncts common to all, AND the OR of what
 * is left of each, provided that is only comparisons of columns with literals. Ranges of one column merge where they
 * overlap and stay apart where they do not, so {@code ts > 5 AND ts <= 9}, {@code ts > 8 AND ts <= 12} and {@code ts >
 * 20} give {@code (ts > 5 AND ts <= 12) OR ts > 20}.
 */
final class Cover {
    private static final Comparator<Bound> BY_VALUE = Comparator.comparing(Bound::value);
    private static final Comparator<@Nullable Bound> LOWS =
            Comparator.nullsFirst(BY_VALUE.thenComparing(bound -> !bound.inclusive()));
    private static final Comparator<@Nullable Bound> HIGHS =
            Comparator.nullsLast(BY_VALUE.thenComparing(Bound::inclusive));

    private Cover() {}

    /** A range of one column, as its bounding conjuncts. Null is no bound. */
    private record Window(@Nullable Bound low, @Nullable Bound high) {
        Expr predicate() {
            return Exprs.and(Stream.of(low, high)
                    .filter(Objects::nonNull)
                    .map(Bound::conjunct)
                    .toList());
        }
    }

    private record Bound(Expr conjunct, Scalar value, boolean inclusive) {}

    static List<Expr> common(List<? extends Collection<Expr>> readers) {
        return readers.getFirst().stream()
                .filter(conjunct -> readers.stream().allMatch(reader -> reader.contains(conjunct)))
                .toList();
    }

    /** The conjuncts of the cover. */
    static List<Expr> of(List<? extends Collection<Expr>> readers) {
        List<Expr> common = common(readers);
        List<List<Expr>> remainders = readers.stream()
                .map(reader -> reader.stream()
                        .filter(conjunct -> !common.contains(conjunct))
                        .toList())
                .distinct()
                .toList();
        if (!remainders.stream()
                .allMatch(rest -> !rest.isEmpty() && rest.stream().allMatch(Cover::comparesColumnWithLiteral))) {
            return common;
        }
        return Stream.concat(common.stream(), Exprs.conjuncts(Exprs.or(disjuncts(remainders))).stream())
                .toList();
    }

    /** Whether every row that passes {@code inner} is seen to pass {@code outer}: each conjunct is repeated or tightened. */
    static boolean contains(Collection<Expr> outer, Collection<Expr> inner) {
        return outer.stream()
                .allMatch(loose -> inner.contains(loose) || inner.stream().anyMatch(tight -> tightens(tight, loose)));
    }

    private static boolean tightens(Expr tight, Expr loose) {
        if (!comparesColumnWithLiteral(tight)
                || !comparesColumnWithLiteral(loose)
                || !((Expr.Call) tight).argument(0).equals(((Expr.Call) loose).argument(0))) {
            return false;
        }
        Window inner = asWindow(List.of(tight));
        Window outer = asWindow(List.of(loose));
        return inner != null
                && outer != null
                && LOWS.compare(outer.low(), inner.low()) <= 0
                && HIGHS.compare(outer.high(), inner.high()) >= 0;
    }

    private static boolean comparesColumnWithLiteral(Expr conjunct) {
        return conjunct instanceof Expr.Call call
                && call.argument(0) instanceof Expr.ColumnRef
                && (call.operation() instanceof Operation.In
                        || (call.operation() instanceof Operation.Compare && call.argument(1) instanceof Expr.Literal));
    }

    private static List<Expr> disjuncts(List<List<Expr>> remainders) {
        var windowsByColumn = new LinkedHashMap<Expr, List<Window>>();
        var disjuncts = new ArrayList<Expr>();
        for (List<Expr> remainder : remainders) {
            Window window = asWindow(remainder);
            if (window == null) {
                disjuncts.add(Exprs.and(remainder));
            } else {
                windowsByColumn
                        .computeIfAbsent(((Expr.Call) remainder.getFirst()).argument(0), _ -> new ArrayList<>())
                        .add(window);
            }
        }
        windowsByColumn.forEach((column, windows) -> merge(windows)
                .forEach(window -> disjuncts.add(
                        window.low() == null && window.high() == null
                                ? Exprs.not(Exprs.isNull(column))
                                : window.predicate())));
        return disjuncts;
    }

    /** Null unless the conjuncts are at most one lower and one upper bound of one column. */
    private static @Nullable Window asWindow(List<Expr> conjuncts) {
        Expr column = ((Expr.Call) conjuncts.getFirst()).argument(0);
        Bound low = null;
        Bound high = null;
        for (Expr conjunct : conjuncts) {
            if (!(conjunct instanceof Expr.Call call
                    && call.operation() instanceof Operation.Compare(Comparison comparison)
                    && call.argument(0).equals(column)
                    && call.argument(1) instanceof Expr.Literal(Scalar value)
                    && !value.isNull()
                    && comparison.holds(1) != comparison.holds(-1))) {
                return null;
            }
            var bound = new Bound(conjunct, value, comparison.holds(0));
            if ((comparison.holds(1) ? low : high) != null) {
                return null;
            }
            low = comparison.holds(1) ? bound : low;
            high = comparison.holds(1) ? high : bound;
        }
        return new Window(low, high);
    }

    private static List<Window> merge(List<Window> windows) {
        var merged = new ArrayList<Window>();
        for (Window next : windows.stream()
                .sorted((a, b) -> LOWS.compare(a.low(), b.low()))
                .toList()) {
            if (merged.isEmpty() || leavesGap(merged.getLast().high(), next.low())) {
                merged.add(next);
            } else if (HIGHS.compare(next.high(), merged.getLast().high()) > 0) {
                merged.add(new Window(merged.removeLast().low(), next.high()));
            }
        }
        return merged;
    }

    private static boolean leavesGap(@Nullable Bound end, @Nullable Bound start) {
        if (end == null || start == null) {
            return false;
        }
        int order = end.value().compareTo(start.value());
        return order < 0 || (order == 0 && !end.inclusive() && !start.inclusive());
    }
}
