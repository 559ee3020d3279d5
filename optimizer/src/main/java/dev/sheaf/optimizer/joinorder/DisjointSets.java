package dev.sheaf.optimizer.joinorder;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A few items, partitioned into sets that keep the order in which their items were first seen. */
final class DisjointSets<T> {
    private final Map<T, T> parents = new LinkedHashMap<>();

    /** Whether the two were in different sets. */
    boolean union(T a, T b) {
        T rootOfA = root(a);
        T rootOfB = root(b);
        parents.put(rootOfB, rootOfA);
        return !rootOfA.equals(rootOfB);
    }

    List<List<T>> sets() {
        var sets = new LinkedHashMap<T, List<T>>();
        for (T item : parents.keySet()) {
            sets.computeIfAbsent(root(item), _ -> new ArrayList<>()).add(item);
        }
        return List.copyOf(sets.values());
    }

    private T root(T item) {
        T parent = parents.computeIfAbsent(item, _ -> item);
        return parent.equals(item) ? item : root(parent);
    }
}
