package dev.sheaf.differential;

import java.util.List;
import java.util.function.Supplier;

/** Writes conditions, each in parentheses. */
final class PredicateGenerator {
    private final Grammar grammar;

    PredicateGenerator(Grammar grammar) {
        this.grammar = grammar;
    }

    String predicate(Scope scope) {
        return grammar.dice.part(
                "predicate", () -> "(" + (grammar.mayNest(30) ? quantified(scope) : plain(scope)) + ")");
    }

    /** Compares a column of each list, mostly as equal, as joins and correlations do. */
    String link(List<Term> left, List<Term> right) {
        Dice dice = grammar.dice;
        return dice.part("link", () -> {
            Term key = grammar.values.key(favouringIntegers(left));
            String operator = dice.percent(35) ? nullSafeOrNot() : " = ";
            return "(" + key.sql() + operator + grammar.values.pick(key.kind().peer(dice), right) + ")";
        });
    }

    /** Compares one column with constants, once or several times, as the filters do that prune and that merge. */
    String range(List<Term> columns) {
        Dice dice = grammar.dice;
        return dice.part("range", () -> {
            Term key = grammar.values.key(columns);
            String sql = bound(key);
            for (String next : dice.several(0, 2, () -> dice.oneOf(" AND ", " OR ") + bound(key))) {
                sql = "(" + sql + next + ")";
            }
            return sql;
        });
    }

    private List<Term> favouringIntegers(List<Term> columns) {
        List<Term> integers = Term.ofKind(Kind.WHOLE, columns);
        return grammar.dice.percent(55) || integers.isEmpty() ? columns : integers;
    }

    private String bound(Term key) {
        Dice dice = grammar.dice;
        Supplier<String> constant = () -> constant(key);
        return "("
                + switch (dice.below(10)) {
                    case 1 -> constant.get() + inequality() + key.sql();
                    case 2, 3 ->
                        key.sql() + dice.oneOf(" BETWEEN ", " BETWEEN ", " NOT BETWEEN ") + constant.get() + " AND "
                                + constant.get();
                    case 4 ->
                        key.sql() + dice.oneOf(" IN (", " NOT IN (") + String.join(", ", dice.several(1, 6, constant))
                                + ")";
                    case 5 -> key.sql() + dice.oneOf(" IS NOT NULL", " IS NULL");
                    case 6, 7 -> key.sql() + nullSafeOrNot() + constant.get();
                    default -> key.sql() + inequality() + constant.get();
                }
                + ")";
    }

    private String constant(Term key) {
        Dice dice = grammar.dice;
        return dice.part("constant", () -> {
            if (key.kind() == Kind.WHOLE && key.sql().contains(".id") && dice.percent(40)) {
                return Integer.toString(dice.below(DataSet.LARGE_ROWS * 3 / 2));
            }
            Kind kind = key.kind().peer(dice);
            if (dice.percent(3)) {
                return kind.nullLiteral();
            }
            return dice.percent(30) ? kind.literal(dice.below(Kind.ALL_LEVELS)) : kind.literal(dice);
        });
    }

    private String plain(Scope scope) {
        Dice dice = grammar.dice;
        ValueGenerator values = grammar.values;
        Kind kind = Kind.random(dice);
        return switch (dice.below(20)) {
            case 1, 2 -> predicate(scope) + " AND " + predicate(scope);
            case 3, 4 -> predicate(scope) + " OR " + predicate(scope);
            case 5 -> "NOT " + predicate(scope);
            case 6 -> values.value(kind, scope) + dice.oneOf(" IS NULL", " IS NOT NULL");
            case 7 -> predicate(scope) + dice.oneOf(" IS NULL", " IS NOT TRUE", " IS FALSE", " IS NOT FALSE");
            case 8, 9, 10, 11 -> scope.local().isEmpty() ? values.value(Kind.BOOLEAN, scope) : range(scope.local());
            case 12 ->
                dice.oneOf("%1$s <> 0 AND 7 %% %1$s = ", "%1$s = 0 OR 7 %% %1$s = ")
                                .formatted(values.column(Kind.WHOLE, scope))
                        + values.column(Kind.WHOLE, scope);
            case 13 ->
                values.value(Kind.TEXT, scope)
                        + dice.oneOf(" LIKE ", " NOT LIKE ", " ILIKE ")
                        + dice.oneOf(
                                "'a%'",
                                "'%'",
                                "''",
                                "'k2%'",
                                "'%z'",
                                "'_'",
                                "'b%'",
                                "'%long%_'",
                                "'a longer _'",
                                "'B!_!%' ESCAPE '!'");
            case 14 ->
                values.column(kind, scope) + dice.oneOf(" IN (", " NOT IN (") + values.value(kind, scope) + ", "
                        + kind.literalOrNull(dice) + ")";
            case 15 -> {
                String common = predicate(scope);
                yield "(" + common + " AND " + predicate(scope) + ") OR (" + predicate(scope) + " AND " + common + ")";
            }
            // Volatile, and so treated apart by every rule, yet certain. With it in a correlated NOT IN, DuckDB lets
            // the
            // NULLs that one outer row meets count for all.
            case 16 ->
                dice.maybe(scope.isCorrelated() ? 0 : 100, () -> dice.oneOf("random() < 2 AND ", "random() > 2 OR "))
                        + predicate(scope);
            case 19 -> grammar.shortForms.predicate(scope);
            default -> values.value(kind, scope) + nullSafeOrNot() + values.value(kind.peer(dice), scope);
        };
    }

    private String quantified(Scope scope) {
        Dice dice = grammar.dice;
        Kind kind = Kind.random(dice);
        if (dice.percent(12)) {
            // DuckDB compares rows as structs, in which NULLs are equal, so these have none.
            String pair = "coalesce(%s, 0), coalesce(%s, " + kind.literal(0) + ")";
            return "(" + pair.formatted(grammar.values.value(Kind.WHOLE, scope), grammar.values.value(kind, scope))
                    + dice.oneOf(") IN", ") NOT IN") + " (SELECT " + pair.formatted("c0", "c1") + " FROM ("
                    + grammar.queries.query(List.of(Kind.WHOLE, kind), scope.nested()) + ") pairs)";
        }
        String test = switch (dice.below(5)) {
            case 0, 1 -> dice.oneOf("EXISTS", "NOT EXISTS");
            case 2, 3 -> grammar.values.value(kind, scope) + dice.oneOf(" IN", " NOT IN");
            default -> grammar.values.value(kind, scope) + comparison() + dice.oneOf("ANY", "ALL");
        };
        return test + " (" + grammar.queries.query(List.of(kind.peer(dice)), scope.nested()) + ")";
    }

    String inequality() {
        return grammar.dice.oneOf(" < ", " <= ", " > ", " >= ");
    }

    private String comparison() {
        return grammar.dice.percent(55) ? inequality() : grammar.dice.oneOf(" = ", " = ", " <> ");
    }

    private String nullSafeOrNot() {
        return grammar.dice.percent(15)
                ? grammar.dice.oneOf(" IS DISTINCT FROM ", " IS NOT DISTINCT FROM ")
                : comparison();
    }
}
