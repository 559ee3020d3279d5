package dev.sheaf.physical.spool;

import dev.sheaf.exec.eval.KeyRange;
import dev.sheaf.exec.expr.BoundExpr;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/**
 * Puts each range predicate under the narrowest other one that contains it. When readers ask for two years, a year and a
 * month, the month is then looked for among the year's rows, and only the two years among all.
 */
final class NestedRanges {
    /** A reader runs its whole chain even where it is the only one left. */
    private static final int LONGEST_CHAIN = 6;

    private final Map<BoundExpr, List<BoundExpr>> chains = new HashMap<>();

    private record Nested(BoundExpr predicate, KeyRange range) {}

    NestedRanges(List<BoundExpr> predicates) {
        var widestFirst = new ArrayList<Nested>();
        for (BoundExpr predicate : new LinkedHashSet<>(predicates)) {
            KeyRange range = KeyRange.of(predicate);
            if (range != null) {
                widestFirst.add(new Nested(predicate, range));
            }
        }
        widestFirst.sort(Comparator.comparing(each -> each.range().width().negate()));
        for (int i = 0; i < widestFirst.size(); i++) {
            Nested inner = widestFirst.get(i);
            var chain = new ArrayList<>(chainAround(inner.range(), widestFirst.subList(0, i)));
            chain.add(inner.predicate());
            chains.put(inner.predicate(), chain);
        }
    }

    private List<BoundExpr> chainAround(KeyRange inner, List<Nested> wider) {
        for (Nested outer : wider.reversed()) {
            if (outer.range().contains(inner)) {
                List<BoundExpr> chain = chainTo(outer.predicate());
                return chain.subList(0, Math.min(chain.size(), LONGEST_CHAIN - 1));
            }
        }
        return List.of();
    }

    /** Predicates that {@code predicate} implies, the widest first, and then itself. */
    List<BoundExpr> chainTo(BoundExpr predicate) {
        return chains.getOrDefault(predicate, List.of(predicate));
    }
}
