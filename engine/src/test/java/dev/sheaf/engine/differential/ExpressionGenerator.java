package dev.sheaf.engine.differential;

import dev.sheaf.engine.differential.Scope.Term;
import java.util.List;
import java.util.stream.Collectors;

/** Writes expressions that mean the same to Sheaf and to DuckDB. Whatever could fail stands behind a guard. */
final class ExpressionGenerator {
    private final Dice dice;
    private final QueryGenerator queries;

    ExpressionGenerator(Dice dice, QueryGenerator queries) {
        this.dice = dice;
        this.queries = queries;
    }

    String value(Kind kind, Scope scope) {
        if (queries.mayNest(12)) {
            return "(" + queries.scalar(kind, scope.nested()) + ")";
        }
        if (queries.mayNest(3)) {
            String rows = "(" + queries.query(List.of(kind), scope.nested()) + ")";
            return "CASE WHEN (SELECT count(*) FROM " + rows + " counted) < 2 THEN " + rows + " END";
        }
        return switch (dice.below(20)) {
            case 0 -> kind.literal(dice);
            case 1 -> "coalesce(" + value(kind, scope) + ", " + value(kind, scope) + ")";
            case 2 ->
                "CASE WHEN " + predicate(scope) + " THEN " + value(kind, scope)
                        + (dice.percent(70) ? " ELSE " + column(kind, scope) : "") + " END";
            case 3, 4 -> "(" + column(kind, scope) + operator(kind) + value(kind, scope) + ")";
            case 5 ->
                kind == Kind.NUMBER ? remainder("CASE WHEN %1$s <> 0 THEN 7 %% %1$s END", scope) : column(kind, scope);
            default -> column(kind, scope);
        };
    }

    String predicate(Scope scope) {
        Kind kind = Kind.random(dice);
        if (queries.mayNest(30)) {
            return quantified(kind, scope);
        }
        return switch (dice.below(16)) {
            case 0, 1 -> "(" + predicate(scope) + " AND " + predicate(scope) + ")";
            case 2 -> "(" + predicate(scope) + " OR " + predicate(scope) + ")";
            case 3 -> "(NOT " + predicate(scope) + ")";
            case 4 -> "(" + value(kind, scope) + dice.oneOf(" IS NULL)", " IS NOT NULL)");
            case 5 ->
                "(" + column(kind, scope) + dice.oneOf(" IN ", " NOT IN ") + Tables.row(List.of(kind, kind), dice)
                        + ")";
            case 6 -> "(" + predicate(scope) + dice.oneOf(" IS NULL)", " IS NOT TRUE)");
            case 7, 8 -> "(" + column(kind, scope) + comparison() + kind.literal(dice) + ")";
            case 9 ->
                remainder(dice.oneOf("(%1$s <> 0 AND 7 %% %1$s = ", "(%1$s = 0 OR 7 %% %1$s = "), scope)
                        + column(Kind.NUMBER, scope) + ")";
            default -> "(" + value(kind, scope) + nullSafeOrNot() + value(kind, scope) + ")";
        };
    }

    /** Compares a column of each list, mostly as equal, as joins and correlations do. */
    String link(List<Term> left, List<Term> right) {
        Kind kind = Kind.random(dice);
        return "(" + pick(kind, left) + (dice.percent(60) ? " = " : nullSafeOrNot()) + pick(kind, right) + ")";
    }

    /** Its argument and filter read a local column, since otherwise it would aggregate an outer query's rows. */
    String aggregate(Kind kind, Scope scope) {
        List<Term> candidates = ofKind(kind, scope.local());
        if (candidates.isEmpty()) {
            return "max(" + kind.literal(dice) + ")";
        }
        String filter = dice.percent(20) ? " FILTER (WHERE " + localPredicate(scope) + ")" : "";
        if (kind == Kind.NUMBER && dice.percent(20)) {
            return "count(*)" + filter;
        }
        String function = kind == Kind.NUMBER ? dice.oneOf("count", "sum", "min", "max") : dice.oneOf("min", "max");
        String argument = dice.oneOf(function.equals("count") ? scope.local() : candidates)
                .sql();
        if (!function.equals("count") && dice.percent(20)) {
            argument += operator(kind) + value(kind, scope);
        }
        return function + (dice.percent(30) ? "(DISTINCT " : "(") + argument + ")" + filter;
    }

    /** Row numbers follow every column, so that the rows that tie cannot be told apart. */
    String ranking(Scope scope) {
        String function = dice.oneOf("row_number", "rank", "dense_rank");
        String partition = dice.percent(60) ? "PARTITION BY " + column(Kind.random(dice), scope) + " " : "";
        List<Term> keys = function.equals("row_number") ? scope.local() : List.of(dice.oneOf(scope.local()));
        return function + "() OVER (" + partition
                + orderBy(keys.stream().map(Term::sql).toList()) + ")";
    }

    /** A function of a frame. It is ordered by every column wherever the order of ties would change its values. */
    String framed(Scope scope) {
        String unit = dice.oneOf("ROWS", "RANGE", "GROUPS");
        String number = column(Kind.NUMBER, scope);
        boolean navigates = !unit.equals("RANGE") && dice.percent(40);
        String nulls = dice.oneOf("", " IGNORE NULLS");
        String call = navigates
                ? dice.oneOf(
                                "lag(%s%s)",
                                "lead(%s, 2, 0%s)", "first_value(%s%s)", "last_value(%s%s)", "nth_value(%s, 2%s)")
                        .formatted(number, nulls)
                : dice.oneOf("sum(%s)", "min(%s)", "count(%s)").formatted(number);
        List<String> keys = navigates || unit.equals("ROWS")
                ? scope.local().stream().map(Term::sql).toList()
                : List.of(column(Kind.NUMBER, scope));
        String partition = dice.percent(50) ? "PARTITION BY " + column(Kind.random(dice), scope) + " " : "";
        String start = dice.oneOf("UNBOUNDED PRECEDING", "2 PRECEDING", "1 PRECEDING", "CURRENT ROW");
        String end = dice.oneOf("CURRENT ROW", "1 FOLLOWING", "UNBOUNDED FOLLOWING");
        String exclusion =
                navigates ? "" : dice.oneOf("", "", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES");
        return "%s OVER (%s%s %s BETWEEN %s AND %s%s)"
                .formatted(call, partition, orderBy(keys), unit, start, end, exclusion);
    }

    String orderBy(List<String> keys) {
        return keys.stream()
                .map(key -> key + dice.oneOf("", " DESC") + dice.oneOf(" NULLS FIRST", " NULLS LAST"))
                .collect(Collectors.joining(", ", "ORDER BY ", ""));
    }

    private String remainder(String template, Scope scope) {
        return template.formatted(column(Kind.NUMBER, scope));
    }

    private String localPredicate(Scope scope) {
        return dice.oneOf(scope.local()).sql() + " IS NOT NULL AND " + predicate(scope);
    }

    private String quantified(Kind kind, Scope scope) {
        String test = switch (dice.below(5)) {
            case 0, 1 -> dice.oneOf("EXISTS", "NOT EXISTS");
            case 2, 3 -> value(kind, scope) + dice.oneOf(" IN", " NOT IN");
            default -> value(kind, scope) + comparison() + dice.oneOf("ANY", "ALL");
        };
        return "(" + test + " (" + queries.query(List.of(kind), scope.nested()) + "))";
    }

    private String column(Kind kind, Scope scope) {
        boolean outer = !scope.outer().isEmpty() && (scope.local().isEmpty() || dice.percent(20));
        return pick(kind, outer ? scope.outer() : scope.local());
    }

    private String pick(Kind kind, List<Term> columns) {
        List<Term> candidates = ofKind(kind, columns);
        return candidates.isEmpty()
                ? kind.literal(dice)
                : dice.oneOf(candidates).sql();
    }

    private static List<Term> ofKind(Kind kind, List<Term> columns) {
        return columns.stream().filter(column -> column.kind() == kind).toList();
    }

    private String operator(Kind kind) {
        return kind == Kind.NUMBER ? dice.oneOf(" + ", " - ") : " || ";
    }

    private String comparison() {
        return dice.oneOf(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ");
    }

    private String nullSafeOrNot() {
        return dice.percent(15) ? dice.oneOf(" IS DISTINCT FROM ", " IS NOT DISTINCT FROM ") : comparison();
    }
}
