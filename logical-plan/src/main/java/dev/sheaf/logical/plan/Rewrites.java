package dev.sheaf.logical.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Lets a rewrite that changed nothing return its input, so that callers can detect that by identity. */
final class Rewrites {
    private Rewrites() {}

    static <T> List<T> map(List<T> items, UnaryOperator<T> mapper) {
        if (items.isEmpty()) {
            return items;
        }
        if (items.size() == 1) {
            return List.of(mapper.apply(items.getFirst()));
        }
        var mapped = new ArrayList<T>(items.size());
        for (T item : items) {
            mapped.add(mapper.apply(item));
        }
        return List.copyOf(mapped);
    }

    @SuppressWarnings("ReferenceEquality") // Structural equality would walk whole subtrees at every level.
    static <T> boolean same(List<T> before, List<T> after) {
        for (int i = 0; i < before.size(); i++) {
            if (before.get(i) != after.get(i)) {
                return false;
            }
        }
        return true;
    }
}
