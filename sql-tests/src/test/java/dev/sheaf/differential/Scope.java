package dev.sheaf.differential;

import java.util.List;
import java.util.stream.Stream;

/**
 * The names that a piece of a generated query may use.
 *
 * @param lateralDepth 0 outside any lateral subquery, 1 in one, and more in the subqueries of that
 */
record Scope(List<Term> local, List<Term> outer, List<Source> ctes, int lateralDepth) {
    static final Scope EMPTY = new Scope(List.of(), List.of(), List.of(), 0);

    /** The scope of a subquery, before its own FROM. */
    Scope nested() {
        return new Scope(List.of(), concat(outer, local), ctes, lateralDepth == 0 ? 0 : lateralDepth + 1);
    }

    /** The scope of a lateral subquery. */
    Scope lateralTo(Source left) {
        return new Scope(List.of(), concat(outer, left.columns()), ctes, lateralDepth + 1);
    }

    Scope withLocal(List<Term> columns) {
        return new Scope(columns, outer, ctes, lateralDepth);
    }

    Scope withCte(Source cte) {
        return new Scope(local, outer, concat(ctes, List.of(cte)), lateralDepth);
    }

    boolean isCorrelated() {
        return !outer.isEmpty();
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
