package dev.sheaf.differential;

import java.util.List;
import java.util.function.Supplier;

/** Writes expressions of a given kind. Whatever could fail stands behind a guard. */
final class ValueGenerator {
    private final Grammar grammar;

    ValueGenerator(Grammar grammar) {
        this.grammar = grammar;
    }

    String value(Kind kind, Scope scope) {
        return grammar.dice.part("value", () -> {
            if (grammar.mayNest(12)) {
                return grammar.queries.scalar(kind, scope.nested());
            }
            return grammar.dice.percent(35) ? compound(kind, scope) : column(kind, scope);
        });
    }

    /** A column, or a constant if the scope has none of the kind. */
    String column(Kind kind, Scope scope) {
        boolean outer = grammar.dice.percent(20) || scope.local().isEmpty();
        return pick(kind, outer && scope.isCorrelated() ? scope.outer() : scope.local());
    }

    String pick(Kind kind, List<Term> columns) {
        List<Term> candidates = Term.ofKind(kind, columns);
        return candidates.isEmpty()
                ? kind.literal(grammar.dice)
                : grammar.dice.oneOf(candidates).sql();
    }

    /** A function of the column alone. Most keep order, so that a scan can prune through them. */
    Term transformed(Term column) {
        Dice dice = grammar.dice;
        List<Term> templates = switch (column.kind()) {
            case WHOLE ->
                List.of(
                        new Term("(%s + 1)", Kind.WHOLE),
                        new Term("(3 - %s)", Kind.WHOLE),
                        new Term("(%s * -2)", Kind.WHOLE),
                        new Term("(%s %% 3)", Kind.WHOLE),
                        new Term("(%s // 2)", Kind.WHOLE),
                        new Term("(- %s)", Kind.WHOLE),
                        new Term("abs(%s)", Kind.WHOLE),
                        new Term("CAST(%s AS BIGINT)", Kind.WHOLE),
                        new Term("(%s * 0.5)", Kind.DECIMAL),
                        new Term("CAST(%s AS DOUBLE)", Kind.FLOAT),
                        new Term("CAST(json_object('a', [7, %s]) ->> '/a/1' AS BIGINT)", Kind.WHOLE),
                        new Term("CAST(json_merge_patch('{}', json_object('a', %s)) AS VARCHAR)", Kind.TEXT),
                        new Term("CAST(%s AS VARCHAR)", Kind.TEXT));
            case DECIMAL ->
                List.of(
                        new Term("(%s - 0.25)", Kind.DECIMAL),
                        new Term("round(%s)", Kind.DECIMAL),
                        new Term("floor(%s)", Kind.DECIMAL),
                        new Term("ceil(%s)", Kind.DECIMAL),
                        new Term("(- %s)", Kind.DECIMAL),
                        new Term("CAST(%s AS DECIMAL(20,0))", Kind.DECIMAL),
                        new Term("CAST(%s AS BIGINT)", Kind.WHOLE));
            case WIDE ->
                List.of(
                        new Term("(- %s)", Kind.WIDE),
                        new Term("abs(%s)", Kind.WIDE),
                        new Term("round(%s, 1)", Kind.WIDE),
                        new Term("(%s * 3)", Kind.WIDE));
            case EXTREME ->
                List.of(
                        new Term("(%s // 2)", Kind.EXTREME),
                        new Term("(%s %% 7)", Kind.WHOLE),
                        new Term("CAST(%s AS DECIMAL(28,2))", Kind.WIDE),
                        new Term("TRY_CAST(%s AS INTEGER)", Kind.EXTREME));
            // DuckDB turns -x < NaN into x > NaN, so this subtracts instead.
            case FLOAT ->
                List.of(
                        new Term("(1 - %s)", Kind.FLOAT),
                        new Term("abs(%s)", Kind.FLOAT),
                        new Term("floor(%s)", Kind.FLOAT),
                        new Term("(%s * 2)", Kind.FLOAT),
                        new Term("CAST(%s AS DOUBLE)", Kind.FLOAT));
            case TEXT ->
                List.of(
                        new Term("upper(%s)", Kind.TEXT),
                        new Term("lower(%s)", Kind.TEXT),
                        new Term("left(%s, 2)", Kind.TEXT),
                        new Term("right(%s, 1)", Kind.TEXT),
                        new Term("substring(%s, 1, 10)", Kind.TEXT),
                        new Term("substring(%s, 2)", Kind.TEXT),
                        new Term("replace(%s, 'a', 'k1')", Kind.TEXT),
                        new Term("trim(%s, 'az')", Kind.TEXT),
                        new Term("(json_array(1, {'k': %s}) -> 1 ->> 'k')", Kind.TEXT),
                        new Term("json_type(json_array(%s), '/0')", Kind.TEXT),
                        new Term("length(%s)", Kind.WHOLE),
                        new Term("strpos(%s, 'e')", Kind.WHOLE));
            case DATE ->
                List.of(
                        new Term("(%s + 1)", Kind.DATE), new Term("CAST(date_trunc('month', %s) AS DATE)", Kind.DATE),
                        new Term("(%s + INTERVAL 1 YEAR)", Kind.TIMESTAMP),
                                new Term("CAST(%s AS TIMESTAMP)", Kind.TIMESTAMP),
                        new Term("(extract(year FROM %s) - 2024)", Kind.WHOLE),
                                new Term("extract(month FROM %s)", Kind.WHOLE),
                        new Term("(%s - DATE '2024-02-28')", Kind.WHOLE), new Term("CAST(%s AS VARCHAR)", Kind.TEXT));
            case TIMESTAMP ->
                List.of(
                        new Term("CAST(%s AS DATE)", Kind.DATE),
                        new Term("time_bucket(INTERVAL 5 DAY, %s, TIMESTAMP '2024-02-27 06:00:00')", Kind.TIMESTAMP),
                        new Term("(%s AT TIME ZONE 'Asia/Tokyo' AT TIME ZONE 'America/New_York')", Kind.TIMESTAMP),
                        new Term("date_trunc('day', %s)", Kind.TIMESTAMP),
                        new Term("(%s - INTERVAL 1 MONTH)", Kind.TIMESTAMP),
                        new Term("(%s + INTERVAL 24 HOUR)", Kind.TIMESTAMP),
                        new Term("extract(day FROM %s)", Kind.WHOLE));
            case BOOLEAN -> List.of(new Term("(NOT %s)", Kind.BOOLEAN), new Term("CAST(%s AS INTEGER)", Kind.WHOLE));
            case LIST -> ListGenerator.FUNCTIONS;
        };
        Term template = dice.oneOf(templates);
        return new Term(template.sql().formatted(column.sql()), template.kind());
    }

    /** A column of the list, at times under a function. */
    Term key(List<Term> columns) {
        Term column = grammar.dice.oneOf(columns);
        return grammar.dice.percent(20) ? transformed(column) : column;
    }

    private String compound(Kind kind, Scope scope) {
        Dice dice = grammar.dice;
        return switch (dice.below(12)) {
            case 0, 1 -> kind.literalOrNull(dice);
            case 2 ->
                dice.oneOf("coalesce(", "coalesce(", "greatest(", "least(") + value(kind, scope) + ", "
                        + value(kind.orNarrower(dice), scope) + ")";

            case 3 -> "nullif(" + value(kind, scope) + ", " + value(kind, scope) + ")";
            case 4 -> "CASE" + branches(() -> grammar.predicates.predicate(scope), kind, scope);
            case 5 -> {
                Kind tested = Kind.random(dice);
                yield "CASE " + column(tested, scope) + branches(() -> tested.literalOrNull(dice), kind, scope);
            }
            case 6, 7, 8 -> converted(kind, scope);
            case 9 -> grammar.shortForms.value(kind, scope);
            default -> operation(kind, scope);
        };
    }

    private String branches(Supplier<String> condition, Kind kind, Scope scope) {
        Dice dice = grammar.dice;
        return String.join("", dice.several(1, 2, () -> " WHEN " + condition.get() + " THEN " + value(kind, scope)))
                + dice.maybe(70, () -> " ELSE " + column(kind.orNarrower(dice), scope)) + " END";
    }

    /** One of the functions of {@link #transformed} that gives the kind, if one is soon found. */
    private String converted(Kind kind, Scope scope) {
        for (int attempt = 0; attempt < 3; attempt++) {
            Kind from = attempt == 0 ? Kind.random(grammar.dice) : kind;
            Term call = transformed(new Term("$", from));
            if (call.kind() == kind) {
                return call.sql().replace("$", value(from, scope));
            }
        }
        return column(kind, scope);
    }

    private String operation(Kind kind, Scope scope) {
        Dice dice = grammar.dice;
        String left = column(kind, scope);
        if (kind == Kind.WHOLE && dice.percent(25)) {
            return dice.oneOf("CASE WHEN %1$s <> 0 THEN 7 %% %1$s END", "(7 // nullif(%s, 0))")
                    .formatted(left);
        }
        if (dice.percent(10)) {
            return grammar.lists.element(kind, scope);
        }
        if (kind == Kind.DECIMAL && dice.percent(35)) {
            return "CAST(" + left + " * " + kind.literal(dice) + " AS DECIMAL(24,2))";
        }
        return switch (kind) {
            case WHOLE, DECIMAL, WIDE, FLOAT ->
                "(" + left + dice.oneOf(" + ", " - ") + value(kind.orNarrower(dice), scope) + ")";
            case EXTREME -> "CASE WHEN %1$s < 9 THEN %1$s + 1 ELSE %1$s - 1 END".formatted(left);
            case TEXT -> dice.oneOf("(%s || %s)", "concat(%s, %s)").formatted(left, value(kind, scope));
            case DATE -> "(" + left + " + CAST(" + value(Kind.WHOLE, scope) + " % 40 AS INTEGER))";
            case TIMESTAMP -> "(" + left + " + INTERVAL (" + value(Kind.WHOLE, scope) + " % 40) DAY)";
            case BOOLEAN -> grammar.predicates.predicate(scope);
            case LIST -> grammar.lists.list(scope);
        };
    }
}
