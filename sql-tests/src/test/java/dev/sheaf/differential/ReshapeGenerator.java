package dev.sheaf.differential;

import java.util.List;
import java.util.stream.Collectors;

/** Writes subqueries for FROM that reshape a table. They read no outer row, since DuckDB allows few of them to. */
final class ReshapeGenerator {
    private final Grammar grammar;
    private final Dice dice;

    ReshapeGenerator(Grammar grammar) {
        this.grammar = grammar;
        this.dice = grammar.dice;
    }

    Source source() {
        return switch (dice.below(10)) {
            case 0 -> pivot();
            case 1 -> unpivot();
            case 2 -> unionByName();
            case 3 -> chosenColumns();
            case 4 -> byPlace();
            case 5 -> explored();
            default -> asOf();
        };
    }

    private Source table() {
        String name = grammar.mayReadLongTable(70)
                ? DataSet.FACTS
                : dice.percent(4) ? DataSet.VACANT : dice.oneOf(DataSet.TINY);
        return Table.source(name).as(grammar.freshName("r"));
    }

    private static Source query(List<Term> columns, String from) {
        return Source.of(
                "(SELECT " + Term.selectList(Term.texts(columns)) + " FROM " + from + ")",
                columns.stream().map(Term::kind).toList());
    }

    /** The right side has each key and time once, or else the nearest row would be a matter of chance. */
    private Source asOf() {
        Source left = table();
        Term key = dice.oneOf(Table.COLUMNS);
        Term time = dice.oneOf(Table.COLUMNS.stream()
                .filter(each -> each.kind() != Kind.BOOLEAN)
                .toList());
        boolean keyed = dice.percent(50);
        String name = grammar.freshName("r");
        String right = "(SELECT %s AS k, %s AS t, max(id) AS id FROM %s GROUP BY ALL) %s"
                .formatted(
                        keyed ? key.sql() : "0", time.sql(), dice.oneOf(DataSet.FACTS, DataSet.DIMENSION, "t0"), name);
        String condition = left.columns().get(Table.COLUMNS.indexOf(time)).sql()
                + dice.oneOf(" >= ", " > ", " <= ", " < ") + name + ".t"
                + (keyed
                        ? " AND "
                                + left.columns().get(Table.COLUMNS.indexOf(key)).sql() + " = " + name + ".k"
                        : "");
        return query(
                List.of(
                        dice.oneOf(left.columns()),
                        new Term(name + ".t", time.kind()),
                        new Term(name + ".id", Kind.WHOLE)),
                left.sql() + " ASOF" + dice.oneOf("", "", " LEFT", " LEFT", " RIGHT", " FULL") + " JOIN " + right
                        + " ON " + condition);
    }

    private Source pivot() {
        Source table = table();
        Term row = dice.oneOf(table.columns());
        Term key = dice.oneOf(Term.ofKind(dice.oneOf(List.of(Kind.WHOLE, Kind.TEXT, Kind.DATE)), table.columns()));
        Term value = dice.oneOf(table.columns());
        String function = dice.oneOf("count", "min", "max");
        Kind cell = function.equals("count") ? Kind.WHOLE : value.kind();
        String input = query(List.of(row, key, value), table.sql()).sql();
        return query(
                List.of(new Term("c0", row.kind()), new Term("v0", cell), new Term("v1", cell)),
                "%s PIVOT (%s(c2) FOR c1 IN (%s AS v0, %s AS v1))"
                        .formatted(
                                input,
                                function,
                                key.kind().literal(0),
                                dice.percent(25) ? "NULL" : key.kind().literal(1)));
    }

    private Source unpivot() {
        return query(
                List.of(Table.ID, new Term("k", Kind.TEXT), new Term("v", Kind.WHOLE)),
                table().sql() + " UNPIVOT" + dice.oneOf("", " INCLUDE NULLS") + " (v FOR k IN ("
                        + dice.oneOf("a, b, c", "c, a", "b") + "))");
    }

    private Source unionByName() {
        Term shared = dice.oneOf(Table.COLUMNS);
        Term left = dice.oneOf(Table.COLUMNS);
        Term right = dice.oneOf(Table.COLUMNS);
        return query(
                List.of(new Term("l", left.kind()), new Term("m", shared.kind()), new Term("n", right.kind())),
                "(SELECT %s AS l, %s AS m FROM %s UNION%s BY NAME SELECT %s AS n, %2$s AS m FROM %s)"
                        .formatted(
                                left.sql(),
                                shared.sql(),
                                table().sql(),
                                dice.oneOf("", " ALL"),
                                right.sql(),
                                table().sql()));
    }

    private Source chosenColumns() {
        List<Term> chosen = dice.several(1, 3, () -> dice.oneOf(Table.COLUMNS));
        String pattern = chosen.stream().map(Term::sql).collect(Collectors.joining("|", "'^(", ")$'"));
        return query(
                chosen,
                "(SELECT %s(COLUMNS(%s)) FROM %s WHERE COLUMNS(['a', 'b']) %s GROUP BY p)"
                        .formatted(
                                dice.oneOf("min", "max"), pattern, table().sql(), dice.oneOf("IS NOT NULL", "<> 1")));
    }

    private Source byPlace() {
        Source left = table();
        if (dice.percent(50)) {
            return query(
                    List.of(dice.oneOf(left.columns())),
                    left.sql() + " ORDER BY id LIMIT " + dice.oneOf("0", "25", "50", "100") + "%");
        }
        Source right = table();
        return query(
                List.of(dice.oneOf(left.columns()), dice.oneOf(right.columns())),
                left.sql() + " POSITIONAL JOIN " + right.sql());
    }

    /** Only what is exact of a summary, a sample and a histogram. */
    private Source explored() {
        String table = table().sql();
        return switch (dice.below(3)) {
            case 0 ->
                query(
                        List.of(
                                new Term("column_name", Kind.TEXT),
                                new Term("\"max\"", Kind.TEXT),
                                new Term("\"count\"", Kind.WHOLE)),
                        "(SUMMARIZE SELECT a, s, dt, p FROM " + table + ")");
            case 1 -> query(List.of(new Term("count(DISTINCT id)", Kind.WHOLE)), table + " USING SAMPLE 5 ROWS");
            default ->
                query(
                        List.of(
                                new Term("unnest(map_keys(h))", Kind.WHOLE),
                                new Term("unnest(map_values(h))::BIGINT", Kind.WHOLE)),
                        "(SELECT histogram(a) AS h FROM " + table + ")");
        };
    }
}
