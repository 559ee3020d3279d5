package dev.sheaf.differential;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A column or an expression. */
record Term(String sql, Kind kind) {
    /** The columns of every generated query are named {@code c0}, {@code c1} and so on. */
    static List<Term> outputs(List<Kind> kinds) {
        return IntStream.range(0, kinds.size())
                .mapToObj(i -> new Term("c" + i, kinds.get(i)))
                .toList();
    }

    static String selectList(List<String> items) {
        return IntStream.range(0, items.size())
                .mapToObj(i -> items.get(i) + " AS c" + i)
                .collect(Collectors.joining(", "));
    }

    static List<String> texts(List<Term> terms) {
        return terms.stream().map(Term::sql).toList();
    }

    static String list(List<Term> terms) {
        return String.join(", ", texts(terms));
    }

    static List<Term> ofKind(Kind kind, List<Term> terms) {
        return terms.stream().filter(term -> term.kind() == kind).toList();
    }
}
