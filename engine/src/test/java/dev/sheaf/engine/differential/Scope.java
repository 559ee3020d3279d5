package dev.sheaf.engine.differential;

import java.util.List;
import java.util.stream.Stream;

/** The names that a piece of a generated query may use. */
record Scope(List<Term> local, List<Term> outer, List<Source> ctes) {
    static final Scope EMPTY = new Scope(List.of(), List.of(), List.of());

    /** The scope of a subquery, before its own FROM. */
    Scope nested() {
        return new Scope(List.of(), concat(outer, local), ctes);
    }

    Scope withLocal(List<Term> columns) {
        return new Scope(columns, outer, ctes);
    }

    Scope withCte(Source cte) {
        return new Scope(local, outer, concat(ctes, List.of(cte)));
    }

    boolean isCorrelated() {
        return !outer.isEmpty();
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
