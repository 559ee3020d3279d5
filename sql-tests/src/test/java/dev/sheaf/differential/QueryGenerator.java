package dev.sheaf.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Writes queries whose columns have given kinds. A LIMIT follows an order in which only equal rows tie. */
final class QueryGenerator {
    private static final int MOST_CTES = 2;

    private final Grammar grammar;

    QueryGenerator(Grammar grammar) {
        this.grammar = grammar;
    }

    RandomQuery statement() {
        List<Kind> kinds = grammar.kinds();
        return grammar.dice.percent(25)
                ? new RandomQuery(sorted(kinds, Scope.EMPTY) + grammar.dice.maybe(50, grammar::limit), true)
                : new RandomQuery(query(kinds, Scope.EMPTY), false);
    }

    String query(List<Kind> kinds, Scope scope) {
        return grammar.dice.percent(12) ? sorted(kinds, scope) + grammar.limit() : unsorted(kinds, scope);
    }

    /** An expression with a subquery that has at most one row wherever it is reached. */
    String scalar(Kind kind, Scope scope) {
        List<Kind> kinds = List.of(kind);
        return switch (grammar.dice.below(6)) {
            case 1, 2 -> "(" + sorted(kinds, scope) + " LIMIT 1)";
            case 3 ->
                "CASE WHEN (SELECT count(*) FROM (%1$s) counted) < 2 THEN (%1$s) END".formatted(query(kinds, scope));
            default ->
                "(" + grammar.dice.part("query", () -> withCtes(scope, inner -> aggregation(kinds, inner, 0))) + ")";
        };
    }

    private String sorted(List<Kind> kinds, Scope scope) {
        return unsorted(kinds, scope) + " " + grammar.orderBy(Term.texts(Term.outputs(kinds)));
    }

    private String unsorted(List<Kind> kinds, Scope scope) {
        Dice dice = grammar.dice;
        return dice.part(
                "query",
                () -> withCtes(scope, inner -> {
                    if (grammar.mayNest(12)) {
                        String operator = dice.oneOf("UNION", "UNION", "INTERSECT", "EXCEPT") + dice.oneOf("", " ALL");
                        List<Kind> others = kinds.stream()
                                .map(kind -> kind.orNarrower(dice))
                                .toList();
                        return "(" + query(kinds, inner) + ") " + operator + " (" + query(others, inner) + ")";
                    }
                    return dice.percent(28) ? aggregation(kinds, inner, 3) : selection(kinds, inner);
                }));
    }

    private String withCtes(Scope scope, Function<Scope, String> body) {
        var definitions = new ArrayList<String>();
        // Where a subquery of a lateral subquery has a CTE, DuckDB can repeat the rows of the join.
        int chance = scope.lateralDepth() > 1 ? 0 : 8;
        Scope inner = scope;
        for (int i = 0; i < MOST_CTES; i++) {
            Scope before = inner;
            inner = grammar.dice.part(
                    "cte", () -> grammar.mayNest(chance) ? before.withCte(cte(before, definitions)) : before);
        }
        return (definitions.isEmpty() ? "" : "WITH " + String.join(", ", definitions) + " ") + body.apply(inner);
    }

    private Source cte(Scope scope, List<String> definitions) {
        // A CTE may be joined with itself, so it gives up the long table.
        grammar.forgoLongTable();
        List<Kind> kinds = grammar.kinds();
        Source cte = Source.of(grammar.freshName("w"), kinds);
        String hint = grammar.dice.oneOf("", "", "MATERIALIZED ", "NOT MATERIALIZED ");
        String body = grammar.dice.percent(scope.isCorrelated() ? 0 : 15) ? recursion(kinds) : query(kinds, scope);
        definitions.add(cte.sql() + " AS " + hint + "(" + body + ")");
        return cte;
    }

    /** Walks a table for two steps. The rows come from that table alone, so the seed and the step agree in type. */
    private String recursion(List<Kind> kinds) {
        Dice dice = grammar.dice;
        Source table = Table.source(dice.oneOf(DataSet.TINY)).as(grammar.freshName("r"));
        String items = Term.selectList(kinds.stream()
                .map(kind -> grammar.values.pick(kind, table.columns()))
                .toList());
        Source walk = Source.of(grammar.freshName("w"), kinds);
        Source last = walk.as(grammar.freshName("r"));
        String seed = "SELECT " + items + ", 0 AS steps FROM " + table.sql() + " WHERE "
                + grammar.predicates.range(table.columns());
        String step = "SELECT " + items + ", steps + 1 FROM " + last.sql() + dice.oneOf("", " LEFT") + " JOIN "
                + table.sql() + " ON " + grammar.predicates.link(last.columns(), table.columns()) + " WHERE steps < 2";
        return "WITH RECURSIVE %s AS (%s UNION%s %s) SELECT %s FROM %1$s"
                .formatted(walk.sql(), seed, dice.oneOf("", " ALL"), step, Term.list(walk.columns()));
    }

    private String selection(List<Kind> kinds, Scope scope) {
        Dice dice = grammar.dice;
        if (dice.percent(scope.isCorrelated() ? 5 : 0)) {
            return "SELECT "
                    + Term.selectList(kinds.stream()
                            .map(kind -> grammar.values.value(kind, scope))
                            .toList());
        }
        Source from = grammar.sources.fromAndWhere(scope);
        Scope rows = scope.withLocal(from.columns());
        // Two windows could number equal rows differently.
        int windowed = dice.percent(25) ? (from.distinct() ? 1 + dice.below(kinds.size()) : 1) : 0;
        var items = new ArrayList<String>();
        for (Kind kind : kinds) {
            items.add(
                    items.size() < windowed
                            ? grammar.windows.window(kind, from, scope)
                            : grammar.values.value(kind, rows));
        }
        String qualify = dice.maybe(
                from.distinct() || windowed == 0 ? 6 : 0,
                () -> " QUALIFY " + grammar.windows.window(Kind.WHOLE, from, scope) + dice.oneOf(" <= ", " = ", " > ")
                        + dice.oneOf("1", "2"));
        String rest = Term.selectList(items) + from.sql() + qualify;
        if (dice.percent(4)) {
            return "FROM (SELECT DISTINCT ON (c0) " + rest + " " + grammar.orderBy(Term.texts(Term.outputs(kinds)))
                    + ") " + grammar.freshName("r");
        }
        if (dice.percent(windowed == 0 ? 6 : 0)) {
            // A constant would be taken for a position.
            String key = "CASE WHEN " + grammar.predicates.predicate(rows) + " THEN "
                    + dice.oneOf(from.columns()).sql() + " END";
            return "FROM (SELECT " + rest + " "
                    + grammar.orderBy(Scope.concat(List.of(key), Term.texts(from.identity()))) + grammar.limit() + ") "
                    + grammar.freshName("r");
        }
        return (dice.percent(12) ? "SELECT DISTINCT " : "SELECT ") + rest;
    }

    private String aggregation(List<Kind> kinds, Scope scope, int mostKeys) {
        Dice dice = grammar.dice;
        Source from = grammar.sources.fromAndWhere(scope);
        Scope rows = scope.withLocal(from.columns());
        List<Term> keys = dice.several(0, mostKeys, () -> dice.oneOf(from.columns()));
        boolean sets = dice.percent(keys.isEmpty() ? 0 : 30);
        Scope groups = scope.withLocal(keys);
        var items = new ArrayList<String>();
        for (Kind kind : kinds) {
            boolean needed = keys.isEmpty() && items.isEmpty();
            items.add(dice.part("output", () -> {
                if (dice.percent(sets && kind == Kind.WHOLE ? 20 : 0)) {
                    return "grouping(" + Term.list(keys) + ")";
                }
                // DuckDB loses the one row under this window for an outer row without matches.
                if (dice.percent(kind == Kind.WHOLE && !(keys.isEmpty() && scope.isCorrelated()) ? 8 : 0)) {
                    return "rank() OVER ("
                            + grammar.orderBy(List.of(grammar.aggregates.aggregate(Kind.random(dice), rows))) + ")";
                }
                String item = dice.percent(needed ? 0 : 35)
                        ? grammar.values.value(kind, groups)
                        : grammar.aggregates.aggregate(kind, rows);
                return dice.percent(15) ? "coalesce(" + item + ", " + grammar.values.value(kind, groups) + ")" : item;
            }));
        }
        String groupBy = (sets ? grammar.aggregates.groupingSets(keys, scope) : Term.list(keys))
                + dice.maybe(keys.isEmpty() ? 0 : 12, () -> ", " + grammar.predicates.predicate(rows));
        String having = dice.maybe(
                22,
                () -> " HAVING "
                        + (dice.percent(35)
                                ? grammar.predicates.predicate(groups)
                                : grammar.aggregates.aggregate(Kind.WHOLE, rows)
                                        + grammar.predicates.inequality()
                                        + grammar.values.value(Kind.WHOLE, groups)));

        return "SELECT " + Term.selectList(items) + from.sql() + (keys.isEmpty() ? "" : " GROUP BY " + groupBy)
                + having;
    }
}
