package dev.sheaf.differential;

import java.util.List;

/** Writes aggregate calls and GROUP BY clauses. */
final class AggregateGenerator {
    private final Grammar grammar;

    AggregateGenerator(Grammar grammar) {
        this.grammar = grammar;
    }

    /** Its argument and filter read a local column, since otherwise it would aggregate an outer query's rows. */
    String aggregate(Kind kind, Scope scope) {
        return grammar.dice.part("aggregate", () -> {
            List<Term> candidates = Term.ofKind(kind, scope.local());
            if (kind == Kind.WHOLE && (grammar.dice.percent(35) || candidates.isEmpty())) {
                return count(scope);
            }
            return candidates.isEmpty()
                    ? "max(" + kind.literal(grammar.dice) + ")"
                    : call(grammar.dice.oneOf(candidates), scope);
        });
    }

    /** Its last digits may differ between the engines, so nothing may be computed from it. */
    String inexact(Scope scope) {
        Dice dice = grammar.dice;
        Kind kind = dice.oneOf(List.of(Kind.WHOLE, Kind.DECIMAL));
        String column = grammar.values.pick(kind, scope.local());
        String function = dice.oneOf(
                "avg(%s)",
                "avg(%s)",
                "avg(DISTINCT %s)",
                "var_pop(%s)",
                "stddev_samp(%s)",
                "median(CAST(%s AS DOUBLE))",
                "mad(CAST(%s AS DOUBLE))");
        return function.formatted(column) + filter(scope);
    }

    /** DuckDB loses the row of an empty set for an outer row without matches, so correlated queries have no such set. */
    String groupingSets(List<Term> keys, Scope scope) {
        Dice dice = grammar.dice;
        String all = Term.list(keys);
        String sets = "GROUPING SETS ((" + all + "), (" + dice.oneOf(keys).sql() + ")";
        if (scope.isCorrelated()) {
            return sets + ")";
        }
        return dice.oneOf(
                "ROLLUP (" + all + ")",
                "CUBE (" + all + ")",
                sets + ")",
                sets + ", ())",
                keys.getFirst().sql() + ", ROLLUP (" + all + ")");
    }

    private String count(Scope scope) {
        Dice dice = grammar.dice;
        return (dice.percent(60)
                        ? "count(" + distinct()
                                + grammar.values.key(scope.local()).sql() + ")"
                        : "count(*)")
                + filter(scope);
    }

    private String call(Term column, Scope scope) {
        Dice dice = grammar.dice;
        Kind kind = column.kind();
        String argument = dice.percent(25) ? argument(column, scope) : column.sql();
        String call = "(" + distinct() + argument + ")" + filter(scope);
        if (!dice.percent(kind.isNumber() ? 60 : 25)) {
            return dice.oneOf("min", "max") + call;
        }
        return switch (kind) {
            case WHOLE -> dice.percent(15) ? "CAST(floor(avg" + call + ") AS BIGINT)" : kind.narrowed("sum" + call);
            case DECIMAL, WIDE, FLOAT -> kind.narrowed("sum" + call);
            case BOOLEAN -> dice.oneOf("bool_and", "bool_or") + call;
            case TEXT ->
                "left(string_agg(" + distinct() + column.sql() + ", '|' " + grammar.orderBy(List.of(column.sql())) + ")"
                        + filter(scope) + ", 60)";
            case LIST ->
                "list_slice(list(" + distinct() + "len(" + column.sql() + ") "
                        + grammar.orderBy(List.of("len(" + column.sql() + ")")) + ")" + filter(scope) + ", 1, 4)";
            case EXTREME, DATE, TIMESTAMP -> "quantile_disc(" + argument + ", 0.5)" + filter(scope);
        };
    }

    private String argument(Term column, Scope scope) {
        Dice dice = grammar.dice;
        String other = grammar.values.value(column.kind(), scope);
        return switch (dice.below(3)) {
            case 0 -> "coalesce(" + column.sql() + ", " + other + ")";
            case 1 ->
                "CASE WHEN " + grammar.predicates.predicate(scope) + " THEN " + column.sql() + " ELSE " + other
                        + " END";
            default ->
                column.kind().isNumber() ? column.sql() + " + " + other : "least(" + column.sql() + ", " + other + ")";
        };
    }

    private String distinct() {
        return grammar.dice.percent(20) ? "DISTINCT " : "";
    }

    String filter(Scope scope) {
        Dice dice = grammar.dice;
        return dice.maybe(
                18,
                () -> " FILTER (WHERE " + grammar.predicates.range(scope.local())
                        + dice.maybe(30, () -> dice.oneOf(" AND ", " OR ") + grammar.predicates.predicate(scope))
                        + ")");
    }
}
