package dev.sheaf.differential;

import java.util.List;

/**
 * Something to select from.
 *
 * @param identity columns in which two rows agree only if they agree in all
 * @param distinct whether no two rows do
 */
record Source(String sql, List<Term> columns, List<Term> identity, boolean distinct) {
    /** The rows of a query, of which nothing is known. */
    static Source of(String sql, List<Kind> kinds) {
        return new Source(sql, Term.outputs(kinds), Term.outputs(kinds), false);
    }

    Source withSql(String text) {
        return new Source(text, columns, identity, distinct);
    }

    Source as(String alias) {
        return new Source(sql + " " + alias, qualify(alias, columns), qualify(alias, identity), distinct);
    }

    /** The pairs of this source's rows and another's, under the text that joins them. */
    Source joined(Source other, String text) {
        return new Source(
                text,
                Scope.concat(columns, other.columns),
                Scope.concat(identity, other.identity),
                distinct && other.distinct);
    }

    private static List<Term> qualify(String alias, List<Term> terms) {
        return terms.stream()
                .map(term -> new Term(alias + "." + term.sql(), term.kind()))
                .toList();
    }
}
