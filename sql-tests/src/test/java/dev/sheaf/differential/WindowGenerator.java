package dev.sheaf.differential;

import java.util.List;
import java.util.function.Supplier;

/** Writes window calls. Wherever the order of ties would change a value, the order ends in the rows' identity. */
final class WindowGenerator {
    private final Grammar grammar;

    WindowGenerator(Grammar grammar) {
        this.grammar = grammar;
    }

    String window(Kind kind, Source rows, Scope outside) {
        Dice dice = grammar.dice;
        return dice.part("window", () -> {
            Scope scope = outside.withLocal(rows.columns());
            Supplier<String> key = () -> dice.percent(10)
                    ? grammar.values.value(Kind.random(dice), scope)
                    : key(rows).sql();
            String partition = dice.maybe(60, () -> "PARTITION BY " + String.join(", ", dice.several(1, 2, key)) + " ");
            if (kind == Kind.WHOLE && dice.percent(35)) {
                return ranking(partition, rows);
            }
            String argument =
                    dice.percent(25) ? grammar.values.value(kind, scope) : grammar.values.pick(kind, rows.columns());
            return dice.percent(35)
                    ? navigation(new Term(argument, kind), partition, rows)
                    : aggregate(new Term(argument, kind), grammar.aggregates.filter(scope), partition, rows);
        });
    }

    private String ranking(String partition, Source rows) {
        String call = grammar.dice.oneOf("row_number()", "rank()", "dense_rank()", "ntile(3)");
        return call + " OVER (" + partition + (call.contains("rank") ? orderWithTies(rows) : totalOrder(rows)) + ")";
    }

    private String navigation(Term argument, String partition, Source rows) {
        Dice dice = grammar.dice;
        String call = dice.oneOf(
                        "lag(%1$s%2$s)",
                        "lead(%1$s, 2, %1$s%2$s)",
                        "first_value(%1$s%2$s)",
                        "last_value(%1$s%2$s)",
                        "nth_value(%1$s, 2%2$s)")
                .formatted(argument.sql(), dice.oneOf("", " IGNORE NULLS"));
        return call + " OVER (" + partition + totalOrder(rows) + dice.maybe(70, () -> frame("ROWS", "")) + ")";
    }

    private String aggregate(Term argument, String filter, String partition, Source rows) {
        Dice dice = grammar.dice;
        Kind kind = argument.kind();
        String function = kind.isNumber()
                ? dice.oneOf("sum", "sum", "min", "max", kind == Kind.WHOLE ? "count" : "sum")
                : dice.oneOf("min", "max");
        String call = function + (dice.percent(10) ? "(DISTINCT " : "(") + argument.sql() + ")" + filter;
        String order = switch (dice.below(6)) {
            case 0 -> "";
            case 1 -> orderWithTies(rows);
            case 2 -> orderWithTies(rows) + frame("GROUPS", "") + exclusion();
            case 3 -> rangeFrame(rows);
            default -> totalOrder(rows) + frame("ROWS", "") + exclusion();
        };
        return kind.narrowed(call + " OVER (" + partition + order + ")");
    }

    private String rangeFrame(Source rows) {
        Term key = key(rows);
        String order = grammar.orderBy(List.of(key.sql()));
        return order
                + switch (key.kind()) {
                    case WHOLE, DECIMAL, WIDE, FLOAT -> frame("RANGE", "") + exclusion();
                    case DATE, TIMESTAMP -> frame("RANGE", "INTERVAL %s DAY") + exclusion();
                    case EXTREME, TEXT, BOOLEAN, LIST ->
                        " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING" + exclusion();
                };
    }

    /** Some of these frames are empty for every row. */
    private String frame(String unit, String offsetFormat) {
        Dice dice = grammar.dice;
        // With a RANGE of 0 and an EXCLUDE, DuckDB's answer can change from run to run.
        String least = unit.equals("RANGE") ? "3" : "0";
        Supplier<String> offset =
                () -> (offsetFormat.isEmpty() ? "%s" : offsetFormat).formatted(dice.oneOf("1", "2", least, "40"));
        String bounds = dice.oneOf(
                "UNBOUNDED PRECEDING AND CURRENT ROW",
                "UNBOUNDED PRECEDING AND %s PRECEDING",
                "UNBOUNDED PRECEDING AND %s FOLLOWING",
                "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
                "%s PRECEDING AND %s PRECEDING",
                "%s PRECEDING AND CURRENT ROW",
                "%s PRECEDING AND %s FOLLOWING",
                "%s PRECEDING AND UNBOUNDED FOLLOWING",
                "CURRENT ROW AND CURRENT ROW",
                "CURRENT ROW AND %s FOLLOWING",
                "%s FOLLOWING AND %s FOLLOWING",
                "%s FOLLOWING AND UNBOUNDED FOLLOWING");
        return " " + unit + " BETWEEN " + bounds.formatted(offset.get(), offset.get());
    }

    private String exclusion() {
        return grammar.dice.oneOf("", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES");
    }

    private String orderWithTies(Source rows) {
        return grammar.orderBy(Term.texts(grammar.dice.several(1, 2, () -> key(rows))));
    }

    private String totalOrder(Source rows) {
        return grammar.orderBy(Term.texts(Scope.concat(grammar.dice.several(0, 1, () -> key(rows)), rows.identity())));
    }

    private Term key(Source rows) {
        return grammar.values.key(rows.columns());
    }
}
