package dev.sheaf.engine.differential;

import dev.sheaf.engine.differential.Scope.Source;
import dev.sheaf.engine.differential.Scope.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes one random query over {@link Tables} whose rows SQL fully determines: every LIMIT follows an ORDER BY of all
 * the columns, and every scalar subquery has at most one row.
 */
final class QueryGenerator {
    private static final int MOST_PARTS = 6;

    private final Dice dice;
    private final ExpressionGenerator expressions;
    /** How many more joins, subqueries and set operations the query may have. */
    private int partsLeft;

    private int names;

    private QueryGenerator(Dice dice) {
        this.dice = dice;
        expressions = new ExpressionGenerator(dice, this);
        partsLeft = 1 + dice.below(MOST_PARTS);
    }

    /** If {@code ordered}, the query also determines the order of its rows. */
    static String generate(Dice dice, boolean ordered) {
        var generator = new QueryGenerator(dice);
        List<Kind> kinds = generator.kinds();
        return ordered
                ? generator.sorted(kinds, Scope.EMPTY) + (dice.percent(50) ? generator.limit() : "")
                : generator.query(kinds, Scope.EMPTY);
    }

    boolean mayNest(int percent) {
        boolean nests = partsLeft > 0 && dice.percent(percent);
        partsLeft -= nests ? 1 : 0;
        return nests;
    }

    /** A query whose columns are named {@code c0}, {@code c1} and so on. */
    String query(List<Kind> kinds, Scope scope) {
        return dice.percent(15) ? sorted(kinds, scope) + limit() : unsorted(kinds, scope);
    }

    String scalar(Kind kind, Scope scope) {
        List<Kind> kinds = List.of(kind);
        return dice.percent(30)
                ? sorted(kinds, scope) + " LIMIT 1"
                : withCtes(scope, inner -> aggregation(kinds, inner, 0));
    }

    private String sorted(List<Kind> kinds, Scope scope) {
        return unsorted(kinds, scope) + " "
                + expressions.orderBy(outputs(kinds).stream().map(Term::sql).toList());
    }

    private String limit() {
        return " LIMIT " + (dice.percent(5) ? 0 : 1 + dice.below(4)) + dice.oneOf("", "", " OFFSET 1");
    }

    private String unsorted(List<Kind> kinds, Scope scope) {
        return withCtes(scope, inner -> {
            if (mayNest(12)) {
                String operator = dice.oneOf("UNION", "UNION", "INTERSECT", "EXCEPT") + dice.oneOf("", " ALL");
                return "(" + query(kinds, inner) + ") " + operator + " (" + query(kinds, inner) + ")";
            }
            return dice.percent(25) ? aggregation(kinds, inner, 2) : selection(kinds, inner);
        });
    }

    private String withCtes(Scope scope, Function<Scope, String> body) {
        var definitions = new ArrayList<String>();
        Scope inner = scope;
        while (mayNest(15)) {
            List<Kind> kinds = kinds();
            var cte = new Source("w" + names++, outputs(kinds));
            String hint = dice.oneOf("", "", "MATERIALIZED ", "NOT MATERIALIZED ");
            definitions.add(cte.sql() + " AS " + hint + "(" + query(kinds, inner) + ")");
            inner = inner.withCte(cte);
        }
        return (definitions.isEmpty() ? "" : "WITH " + String.join(", ", definitions) + " ") + body.apply(inner);
    }

    private String selection(List<Kind> kinds, Scope scope) {
        if (!scope.outer().isEmpty() && dice.percent(5)) {
            return "SELECT "
                    + selectList(kinds.stream()
                            .map(kind -> expressions.value(kind, scope))
                            .toList());
        }
        Source from = fromAndWhere(scope);
        Scope rows = scope.withLocal(from.columns());
        // Two windows could break their ties differently, so only the first column has one.
        boolean windowed = kinds.getFirst() == Kind.NUMBER && dice.percent(25);
        var items = new ArrayList<String>();
        for (Kind kind : kinds) {
            items.add(windowed && items.isEmpty() ? window(rows) : expressions.value(kind, rows));
        }

        return (dice.percent(12) ? "SELECT DISTINCT " : "SELECT ") + selectList(items) + from.sql();
    }

    private String window(Scope rows) {
        return dice.percent(35) ? expressions.ranking(rows) : expressions.framed(rows);
    }

    /** DuckDB loses the row of an empty set for an outer row without matches, so correlated queries have no such set. */
    private String groupBy(List<Term> keys, Scope scope) {
        String all = Scope.list(keys);
        if (dice.percent(65)) {
            return all;
        }
        return scope.outer().isEmpty()
                ? dice.oneOf("ROLLUP (", "CUBE (") + all + ")"
                : "GROUPING SETS ((" + all + "), (" + keys.getLast().sql() + "))";
    }

    private String aggregation(List<Kind> kinds, Scope scope, int mostKeys) {
        Source from = fromAndWhere(scope);
        Scope rows = scope.withLocal(from.columns());
        List<Term> keys = dice.several(0, mostKeys, () -> dice.oneOf(from.columns()));
        Scope groups = scope.withLocal(keys);
        var items = new ArrayList<String>();
        for (Kind kind : kinds) {
            boolean aggregates = (keys.isEmpty() && items.isEmpty()) || dice.percent(65);
            String item = aggregates ? expressions.aggregate(kind, rows) : expressions.value(kind, groups);
            items.add(dice.percent(15) ? "coalesce(" + item + ", " + expressions.value(kind, groups) + ")" : item);
        }
        String having = dice.percent(20)
                ? " HAVING " + expressions.aggregate(Kind.NUMBER, rows) + dice.oneOf(" < ", " >= ")
                        + expressions.value(Kind.NUMBER, groups)
                : "";

        return "SELECT " + selectList(items) + from.sql() + (keys.isEmpty() ? "" : " GROUP BY " + groupBy(keys, scope))
                + having;
    }

    private static String selectList(List<String> items) {
        return IntStream.range(0, items.size())
                .mapToObj(i -> items.get(i) + " AS c" + i)
                .collect(Collectors.joining(", "));
    }

    private Source fromAndWhere(Scope scope) {
        Source from = source(scope);
        while (mayNest(35)) {
            from = join(from, scope);
        }
        var conjuncts = new ArrayList<String>();
        if (!scope.outer().isEmpty() && dice.percent(70)) {
            conjuncts.add(expressions.link(from.columns(), scope.outer()));
        }
        if (dice.percent(45)) {
            conjuncts.add(dice.below(conjuncts.size() + 1), expressions.predicate(scope.withLocal(from.columns())));
        }
        String where = conjuncts.isEmpty() ? "" : " WHERE " + String.join(" AND ", conjuncts);
        return new Source(" FROM " + from.sql() + where, from.columns());
    }

    private Source join(Source left, Scope scope) {
        boolean lateral = dice.percent(30);
        String type = lateral
                ? dice.oneOf(" CROSS JOIN ", " JOIN ", " LEFT JOIN ")
                : dice.oneOf(" CROSS JOIN ", " JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ");
        Source right =
                lateral ? derived("LATERAL ", scope.withLocal(left.columns()).nested()) : source(scope);
        List<Term> columns = Scope.concat(left.columns(), right.columns());
        var conjuncts = new ArrayList<String>();
        if (dice.percent(lateral ? 30 : 85)) {
            conjuncts.add(expressions.link(left.columns(), right.columns()));
        }
        if (!type.contains("CROSS") && dice.percent(30)) {
            conjuncts.add(expressions.predicate(scope.withLocal(columns)));
        }
        String on = " ON " + (conjuncts.isEmpty() ? "true" : String.join(" AND ", conjuncts));
        return new Source(left.sql() + type + right.sql() + (type.contains("CROSS") ? "" : on), columns);
    }

    private Source source(Scope scope) {
        if (!scope.ctes().isEmpty() && dice.percent(70)) {
            return aliased(dice.oneOf(scope.ctes()));
        }
        if (mayNest(15)) {
            return derived("", scope);
        }
        if (dice.percent(4)) {
            List<Kind> kinds = kinds();
            String rows = String.join(", ", dice.several(1, 3, () -> Tables.row(kinds, dice)));
            Source values = aliased(new Source("(VALUES " + rows + ")", outputs(kinds)));
            return new Source(values.sql() + "(" + Scope.list(outputs(kinds)) + ")", values.columns());
        }
        return aliased(Tables.pick(dice));
    }

    private Source derived(String prefix, Scope scope) {
        List<Kind> kinds = kinds();
        return aliased(new Source(prefix + "(" + query(kinds, scope) + ")", outputs(kinds)));
    }

    private Source aliased(Source source) {
        String alias = "r" + names++;
        return new Source(
                source.sql() + " " + alias,
                source.columns().stream()
                        .map(column -> new Term(alias + "." + column.sql(), column.kind()))
                        .toList());
    }

    private List<Kind> kinds() {
        return dice.several(1, 3, () -> Kind.random(dice));
    }

    private static List<Term> outputs(List<Kind> kinds) {
        return IntStream.range(0, kinds.size())
                .mapToObj(i -> new Term("c" + i, kinds.get(i)))
                .toList();
    }
}
