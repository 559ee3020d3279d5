package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.ColumnRef;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.optimizer.simplify.Simplifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Tells how far a conjunct may move. A <em>safe</em> one moves wherever it means the same. One that <em>can fail</em>
 * must never see a row that it did not see as written. A <em>volatile</em> one stays where it is.
 */
public final class Conjuncts {
    private Conjuncts() {}

    static boolean readsOnly(Expr expr, Set<Column> columns) {
        return !Exprs.anyMatch(expr, part -> part instanceof ColumnRef(Column column) && !columns.contains(column));
    }

    /**
     * Whether values that compare as equal always give the same result. They need not where a type has two forms of
     * one value: a cast to text tells {@code 0.0} from {@code -0.0}, and one month from 30 days.
     */
    static boolean respectsEquality(Expr expr) {
        if (expr instanceof ColumnRef) {
            return expr.type().isIdenticalIfEqual();
        }
        boolean compares = expr instanceof Call call
                && (call.operation() instanceof Operation.Compare
                        || call.operation() instanceof Operation.In
                        || call.operation() instanceof Operation.IsNull);
        return Exprs.children(expr).stream()
                .allMatch(child -> (compares && child instanceof ColumnRef) || respectsEquality(child));
    }

    /** Whether it cannot be true of a row in which all of {@code columns} are NULL. */
    static boolean rejectsNulls(Expr conjunct, Set<Column> columns) {
        var nulls = new HashMap<Column, Expr>();
        for (Column column : Exprs.columns(conjunct)) {
            if (columns.contains(column)) {
                nulls.put(column, Exprs.nullOf(column.type()));
            }
        }
        return !nulls.isEmpty()
                && Simplifier.simplifyCondition(Exprs.substitute(conjunct, nulls))
                        .equals(Exprs.FALSE);
    }

    /** The conjunction without repeats of the same conjunct. */
    static Expr combine(List<Expr> conjuncts) {
        if (conjuncts.size() < 2) {
            return Exprs.and(conjuncts);
        }
        var seen = new HashSet<Expr>();
        return Exprs.and(conjuncts.stream()
                .filter(each -> Exprs.isVolatile(each) || seen.add(each))
                .toList());
    }

    /** Applies {@code conjuncts} to {@code input}, after those of the filter that it may already be. */
    public static PlanNode filter(PlanNode input, List<Expr> conjuncts) {
        if (conjuncts.isEmpty()) {
            return input;
        }
        return input instanceof Filter(PlanNode source, Expr predicate)
                ? new Filter(source, combine(concat(Exprs.conjuncts(predicate), conjuncts)))
                : new Filter(input, combine(conjuncts));
    }

    static List<Expr> concat(List<Expr> first, List<Expr> second) {
        var all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    /** Conjuncts, divided into those that move below a node and those that stay above it. Both keep their order. */
    record Split(List<Expr> below, List<Expr> above) {
        /** For a node that removes rows, so that only safe conjuncts may pass it. */
        static Split safeOnly(List<Expr> conjuncts, Predicate<Expr> meansTheSameBelow) {
            return keepingGuards(conjuncts, conjunct -> meansTheSameBelow.test(conjunct) && !Exprs.canFail(conjunct));
        }

        /** For a node that removes no row: a conjunct that can fail passes it if all those before it do. */
        static Split keepingGuards(List<Expr> conjuncts, Predicate<Expr> meansTheSameBelow) {
            var split = new Split(new ArrayList<>(), new ArrayList<>());
            for (Expr conjunct : conjuncts) {
                boolean moves = meansTheSameBelow.test(conjunct)
                        && !Exprs.isVolatile(conjunct)
                        && (split.above.isEmpty() || !Exprs.canFail(conjunct));
                (moves ? split.below : split.above).add(conjunct);
            }
            return split;
        }
    }
}
