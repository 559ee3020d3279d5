package dev.sheaf.optimizer.shape;

import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.physical.dynamic.DynamicFilter.Preference;
import dev.sheaf.physical.operator.LimitExec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a top-k or a MIN/MAX keeps of its input: the best {@code rows} by each term. It can tell its scan to skip the rest.
 *
 * @param keepsTies whether a row that equals the worst one kept may still displace it
 */
public record RankShape(List<Term> terms, int rows, boolean keepsTies) {
    /** Beyond this many rows, a full sort is as good as a top-k. */
    private static final long MAX_TOP_K = 1 << 20;

    /** Only rows that meet {@code condition} are ranked. */
    public record Term(Expr value, Preference end, Expr condition) {}

    /** Null unless the aggregate is ungrouped and made only of MINs and MAXes. */
    public static @Nullable RankShape of(PlanNode.Aggregate aggregate) {
        if (!aggregate.keys().isEmpty()
                || aggregate.calls().isEmpty()
                || aggregate.calls().stream().anyMatch(call -> end(call) == Preference.NONE)) {
            return null;
        }
        List<Term> terms = aggregate.calls().stream()
                .map(call -> new Term(call.arguments().getFirst(), end(call), call.filter()))
                .toList();
        return new RankShape(terms, 1, false);
    }

    /** Null unless the limit and a sort below it run as a top-k. */
    public static @Nullable RankShape of(PlanNode.Limit limit) {
        long rows = LimitExec.end(limit.offset(), limit.count());
        if (!(limit.input() instanceof PlanNode.Sort sort) || sort.keys().isEmpty() || rows <= 0 || rows > MAX_TOP_K) {
            return null;
        }
        SortKey first = sort.keys().getFirst();
        var term = new Term(first.column().ref(), end(first), Exprs.TRUE);
        return new RankShape(List.of(term), (int) rows, sort.keys().size() > 1);
    }

    private static Preference end(AggregateCall call) {
        if (call.function().equals(Aggregates.MIN)) {
            return Preference.SMALLEST;
        }
        return call.function().equals(Aggregates.MAX) ? Preference.LARGEST : Preference.NONE;
    }

    private static Preference end(SortKey key) {
        if (key.nullsFirst()) {
            return key.descending() ? Preference.NULLS_THEN_LARGEST : Preference.NULLS_THEN_SMALLEST;
        }
        return key.descending() ? Preference.LARGEST : Preference.SMALLEST;
    }

    public List<Expr> values() {
        return terms.stream().map(Term::value).toList();
    }

    public List<Preference> ends() {
        return terms.stream().map(Term::end).toList();
    }

    /** The same ranking, with {@code definitions} in place of their columns. */
    public RankShape substitute(Map<Column, ? extends Expr> definitions) {
        List<Term> substituted = terms.stream()
                .map(term -> new Term(
                        Exprs.substitute(term.value, definitions),
                        term.end,
                        Exprs.substitute(term.condition, definitions)))
                .toList();
        return new RankShape(substituted, rows, keepsTies);
    }
}
