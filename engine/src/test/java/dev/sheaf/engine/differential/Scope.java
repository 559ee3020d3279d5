package dev.sheaf.engine.differential;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names that a piece of a generated query may use. */
record Scope(List<Term> local, List<Term> outer, List<Source> ctes) {
    static final Scope EMPTY = new Scope(List.of(), List.of(), List.of());

    /** A column or an expression. */
    record Term(String sql, Kind kind) {}

    /** Something to select from, and its columns. */
    record Source(String sql, List<Term> columns) {}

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

    static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    static String list(List<Term> terms) {
        return terms.stream().map(Term::sql).collect(Collectors.joining(", "));
    }
}
