package dev.sheaf.differential;

import java.util.Collections;
import java.util.List;

/** Writes lambdas and the functions of lists. A lambda's body is any expression over the row and its parameters. */
final class ListGenerator {
    static final List<Term> FUNCTIONS = List.of(
            new Term("list_reverse(%s)", Kind.LIST),
            new Term("list_sort(%s, 'DESC', 'NULLS FIRST')", Kind.LIST),
            new Term("list_sort(list_distinct(%s))", Kind.LIST),
            new Term("list_slice(%s, 2, -1)", Kind.LIST),
            new Term("list_resize(%s, 2, 1)", Kind.LIST),
            new Term("list_select(%s, [2, 1])", Kind.LIST),
            new Term("len(%s)", Kind.WHOLE),
            new Term("list_extract(%s, -1)", Kind.WHOLE),
            new Term("list_max(%s)", Kind.WHOLE),
            new Term("CAST(list_sum(%s) AS BIGINT)", Kind.WHOLE),
            new Term("list_contains(%s, 2)", Kind.BOOLEAN),
            new Term("CAST(%s AS VARCHAR)", Kind.TEXT));

    private final Grammar grammar;

    ListGenerator(Grammar grammar) {
        this.grammar = grammar;
    }

    String list(Scope scope) {
        String list = grammar.values.value(Kind.LIST, scope);
        return switch (grammar.dice.below(5)) {
            case 0 -> "list_append(" + list + ", " + grammar.values.column(Kind.WHOLE, scope) + ")";
            case 1 -> "list_filter(" + list + ", " + lambda(Kind.BOOLEAN, scope) + ")";
            case 2 -> comprehension(list, scope);
            default -> "list_transform(" + list + ", " + lambda(Kind.WHOLE, scope) + ")";
        };
    }

    /** A value of any kind that passes through a list. */
    String element(Kind kind, Scope scope) {
        String list = grammar.values.column(Kind.LIST, scope);
        if (kind == Kind.WHOLE && grammar.dice.percent(40)) {
            List<String> names = names(2);
            return "list_reduce(%s, lambda %s: CAST(%s %% 100 AS BIGINT), CAST(1 AS BIGINT))"
                    .formatted(list, String.join(", ", names), body(kind, names, scope));
        }
        return "list_extract(list_transform(%s, %s), %s)"
                .formatted(list, lambda(kind, scope), grammar.dice.oneOf("1", "2", "-1"));
    }

    private String comprehension(String list, Scope scope) {
        List<String> names = names(1);
        return "[%s FOR %s IN %s IF %s]"
                .formatted(
                        body(Kind.WHOLE, names, scope),
                        String.join(", ", names),
                        list,
                        body(Kind.BOOLEAN, names, scope));
    }

    private String lambda(Kind result, Scope scope) {
        List<String> names = names(1);
        return "lambda " + String.join(", ", names) + ": " + body(result, names, scope);
    }

    /** The parameters that a lambda needs, and at times the position. */
    private List<String> names(int required) {
        return grammar.dice.several(required, required + 1, () -> grammar.freshName("v"));
    }

    /** Each parameter is listed several times, or the row's columns would crowd it out. */
    private String body(Kind result, List<String> parameters, Scope scope) {
        List<Term> terms = parameters.stream()
                .flatMap(name -> Collections.nCopies(4, new Term(name, Kind.WHOLE)).stream())
                .toList();
        return grammar.withoutNesting(
                () -> grammar.values.value(result, scope.withLocal(Scope.concat(terms, scope.local()))));
    }
}
