package dev.sheaf.differential;

import java.util.List;

/** Writes macros, variables, ENUMs, collations, TRY and the short forms, where both engines agree on their meaning. */
final class ShortForms {
    /** What each engine is told first. No column has the name of a parameter, which DuckDB would confuse. */
    static final List<String> DEFINITIONS = List.of(
            "CREATE MACRO either(first_choice, second_choice := NULL) AS coalesce(first_choice, second_choice)",
            "CREATE MACRO below(bound) AS (SELECT count(*) FROM range(4) steps(step) WHERE step < bound)",
            "CREATE TYPE letter AS ENUM ('k2', 'b', '', 'a', 'k1')",
            "SET VARIABLE two = 2");

    private final Grammar grammar;

    ShortForms(Grammar grammar) {
        this.grammar = grammar;
    }

    String value(Kind kind, Scope scope) {
        Dice dice = grammar.dice;
        String column = grammar.values.column(kind, scope);
        if (kind == Kind.WHOLE && dice.percent(60)) {
            return dice.oneOf("TRY(7 // %s)", "(%s + getvariable('two'))", "(%s).abs()", "below(%s)")
                    .formatted(column);
        }
        if (kind == Kind.TEXT && dice.percent(60)) {
            return dice.oneOf("(%s).upper().left(2)", "greatest(TRY_CAST(%s AS letter), 'b'::letter)::VARCHAR")
                    .formatted(column);
        }
        return dice.oneOf("either(%s, %s)", "either(%s, second_choice := %s)", "coalesce(%s, %s,)")
                .formatted(column, grammar.values.column(kind, scope));
    }

    String predicate(Scope scope) {
        Dice dice = grammar.dice;
        String text = grammar.values.column(Kind.TEXT, scope);
        return switch (dice.below(5)) {
            case 0 ->
                text + " COLLATE NOCASE" + dice.oneOf(" = ", " < ", " >= ") + "upper("
                        + grammar.values.column(Kind.TEXT, scope) + ")";
            case 1 -> text + " COLLATE NOCASE" + dice.oneOf(" IN ('A', 'K1')", " BETWEEN 'B' AND 'K2'", " LIKE 'K%'");
            case 2 -> text + dice.oneOf(" GLOB 'a*'", " GLOB '[b-k]?'", " GLOB '*_*'", " ^@ 'k'");
            case 3 -> "TRY_CAST(" + text + " AS letter)" + grammar.predicates.inequality() + "''::letter";
            default -> grammar.values.column(Kind.WHOLE, scope) + dice.oneOf(" IN [1, 2]", " NOT IN [0, NULL, 3]");
        };
    }
}
