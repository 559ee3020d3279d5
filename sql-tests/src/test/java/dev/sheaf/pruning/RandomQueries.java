package dev.sheaf.pruning;

import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Queries over a {@link RandomTable} named {@code t}, each with only one right answer. */
final class RandomQueries {
    private static final List<String> COLUMNS = List.of("a", "b", "x", "d", "s", "day");
    private static final List<String> COMPARISONS =
            List.of("=", "=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM");

    private final Random random;

    RandomQueries(Random random) {
        this.random = random;
    }

    String next() {
        return switch (random.nextInt(6)) {
            case 0, 1 -> "SELECT count(*), sum(id), sum(a), count(s) FROM t WHERE " + filter(2);
            case 2 -> "SELECT " + extremes() + " FROM t" + perhapsWhere();
            case 3 -> topK("t");
            case 4 -> join();
            default ->
                "WITH u AS (SELECT * FROM t" + perhapsWhere() + ") SELECT * FROM (" + topK("u") + ") AS l, (SELECT "
                        + extreme() + " FROM u" + perhapsWhere() + ") AS r ORDER BY 1";
        };
    }

    private String extremes() {
        return Stream.generate(this::extreme).limit(1 + random.nextInt(3)).collect(Collectors.joining(", "));
    }

    private String extreme() {
        return pick("min(", "max(") + term(column()) + ")"
                + (random.nextInt(6) == 0 ? " FILTER (WHERE " + filter(0) + ")" : "");
    }

    private String topK(String table) {
        return "SELECT id FROM " + table + perhapsWhere() + " ORDER BY " + term(column()) + pick("", " DESC")
                + pick("", " NULLS FIRST", " NULLS LAST") + ", id" + pick("", " DESC") + " LIMIT "
                + (1 + random.nextInt(30))
                + pick("", "", " OFFSET 50");
    }

    private String join() {
        String key = column();
        int first = random.nextInt(1500);
        String keys =
                "SELECT " + key + " AS k FROM t WHERE id BETWEEN " + first + " AND " + (first + random.nextInt(8));
        String from = switch (random.nextInt(4)) {
            case 0 -> "t WHERE " + key + pick(" IN (", " NOT IN (") + keys + ")";
            case 1 ->
                "t WHERE " + pick("", "NOT ") + "EXISTS (SELECT 1 FROM (" + keys + ") AS r WHERE k = t." + key + ")";
            default ->
                "t " + pick("", "", "LEFT", "RIGHT", "FULL") + " JOIN (" + keys + ") AS r ON " + key
                        + pick(" = k", " IS NOT DISTINCT FROM k") + perhapsWhere();
        };
        return "SELECT " + pick("count(*), sum(id)", extremes()) + " FROM " + from;
    }

    private String perhapsWhere() {
        return random.nextBoolean() ? " WHERE " + filter(1) : "";
    }

    private String filter(int depth) {
        String column = column();
        return switch (random.nextInt(depth == 0 ? 8 : 14)) {
            case 0 -> column + pick(" IS NULL", " IS NOT NULL");
            case 1 ->
                column + pick(" IN (", " NOT IN (") + literal(column) + ", "
                        + pick(literal(column), literal(column), "NULL") + ")";
            case 2 ->
                "s" + pick(" LIKE '", " NOT LIKE '") + RandomTable.text(level()).substring(0, 3)
                        + pick("%'", "_'", "%z'");
            case 3 -> term("a") + " " + comparison() + " " + pick("b", "d", "x");
            case 4 -> "id " + comparison() + " " + random.nextInt(3000);
            case 5, 6, 7 -> term(column) + " " + comparison() + " " + literal(column);
            case 8 -> "NOT (" + filter(depth - 1) + ")";
            case 9, 10 -> "(" + filter(depth - 1) + " OR " + filter(depth - 1) + ")";
            default -> "(" + filter(depth - 1) + " AND " + filter(depth - 1) + ")";
        };
    }

    private String term(String column) {
        if (random.nextBoolean()) {
            return column;
        }
        return switch (column) {
            case "s" -> pick("upper(s)", "substring(s, 1, 3)", "coalesce(s, 'k150')");
            case "day" -> pick("day + 3", "date_trunc('month', day)", "CAST(day AS TIMESTAMP)");
            case "x" -> pick("-x", "x + 1", "x * -2", "1 - x", "abs(x)", "floor(x)", "CAST(x AS DOUBLE)");
            default ->
                pick(
                                "-%s",
                                "%s + 1",
                                "7 - %s",
                                "%s * -2",
                                "%s / 3",
                                "abs(%s)",
                                "CAST(%s AS INTEGER)",
                                "CAST(%s AS DOUBLE)")
                        .replace("%s", column);
        };
    }

    private String literal(String column) {
        int level = level();
        return switch (column) {
            case "s" -> "'" + RandomTable.text(level) + "'";
            case "day" -> "DATE '" + LocalDate.ofEpochDay(level) + "'";
            case "x" -> "CAST('" + pick(level / 2.0 + "", level / 2.0 + "", "NaN", "0", "-0.0") + "' AS DOUBLE)";
            default -> pick(level + "", level + "", level / 2.0 + "");
        };
    }

    private int level() {
        return random.nextInt(-RandomTable.LEVELS, RandomTable.LEVELS + 1);
    }

    private String column() {
        return COLUMNS.get(random.nextInt(COLUMNS.size()));
    }

    private String comparison() {
        return COMPARISONS.get(random.nextInt(COMPARISONS.size()));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
