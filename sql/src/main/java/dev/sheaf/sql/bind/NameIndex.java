package dev.sheaf.sql.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Finds items by name as {@link Name#select} does, without passing over all of a wide table for each of its columns. */
final class NameIndex<T> {
    private final Map<String, List<T>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Function<T, String> nameOf;

    NameIndex(List<T> items, Function<T, String> nameOf) {
        this.nameOf = nameOf;
        for (T item : items) {
            byName.computeIfAbsent(nameOf.apply(item), _ -> new ArrayList<>(1)).add(item);
        }
    }

    List<T> select(Name name) {
        return name.select(byName.getOrDefault(name.text(), List.of()), nameOf);
    }
}
