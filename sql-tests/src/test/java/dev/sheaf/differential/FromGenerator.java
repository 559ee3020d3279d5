package dev.sheaf.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes FROM and WHERE. */
final class FromGenerator {
    private static final int MOST_JOINS = 4;

    private final Grammar grammar;

    FromGenerator(Grammar grammar) {
        this.grammar = grammar;
    }

    Source fromAndWhere(Scope scope) {
        Dice dice = grammar.dice;
        return dice.part("from", () -> {
            Source from = joins(scope);
            var conjuncts = new ArrayList<String>();
            conjuncts.add(dice.maybe(
                    scope.isCorrelated() ? 70 : 0, () -> grammar.predicates.link(from.columns(), scope.outer())));
            conjuncts.add(dice.maybe(
                    from.identity().size() > 1 ? 15 : 0,
                    () -> grammar.predicates.link(from.columns(), from.columns())));
            conjuncts.add(dice.maybe(45, () -> grammar.predicates.predicate(scope.withLocal(from.columns()))));
            return from.withSql(" FROM " + from.sql() + clause(" WHERE ", conjuncts, ""));
        });
    }

    private Source joins(Scope scope) {
        Source from = grammar.mayNest(4) ? joinUsing() : source(scope);
        for (int i = 0; i < MOST_JOINS; i++) {
            Source left = from;
            int chance = i == 0 ? 35 : 10;
            from = grammar.dice.part("join", () -> grammar.mayNest(chance) ? join(left, scope) : left);
        }
        return from;
    }

    /** A subquery names the merged column, which is unqualified and so would be ambiguous beside other tables. */
    private Source joinUsing() {
        Dice dice = grammar.dice;
        Source left = aliased(Table.source(dice.oneOf(DataSet.TINY)));
        Source right = aliased(Table.source(dice.oneOf(DataSet.TINY)));
        Term merged = dice.oneOf(Table.COLUMNS);
        List<Term> columns = List.of(merged, dice.oneOf(left.columns()), dice.oneOf(right.columns()));
        return aliased(Source.of(
                "(SELECT " + Term.selectList(Term.texts(columns)) + " FROM " + left.sql()
                        + dice.oneOf("", " LEFT", " RIGHT", " FULL") + " JOIN " + right.sql() + " USING ("
                        + merged.sql() + "))",
                columns.stream().map(Term::kind).toList()));
    }

    private Source join(Source left, Scope scope) {
        Dice dice = grammar.dice;
        boolean lateral = dice.percent(22);
        String type = lateral
                ? dice.oneOf("", " CROSS", " LEFT")
                : dice.oneOf("", "", "", " CROSS", " LEFT", " LEFT", " RIGHT", " FULL", " SEMI", " ANTI");
        Source right = lateral ? derived("LATERAL ", scope.lateralTo(left)) : operand(scope);
        Source pairs = left.joined(right, left.sql() + type + " JOIN " + right.sql());
        if (type.equals(" CROSS")) {
            return pairs;
        }
        var conjuncts = new ArrayList<String>();
        conjuncts.add(dice.maybe(lateral ? 30 : 90, () -> grammar.predicates.link(left.columns(), right.columns())));
        conjuncts.add(dice.maybe(12, () -> grammar.predicates.link(right.columns(), left.columns())));
        conjuncts.add(dice.maybe(25, () -> grammar.predicates.predicate(scope.withLocal(pairs.columns()))));
        String sql = pairs.sql() + clause(" ON ", conjuncts, " ON true");
        return (type.equals(" SEMI") || type.equals(" ANTI") ? left : pairs).withSql(sql);
    }

    private Source operand(Scope scope) {
        Source first = source(scope);
        if (!grammar.mayNest(10)) {
            return first;
        }
        Source nested = grammar.dice.part("join", () -> join(first, scope));
        return nested.withSql("(" + nested.sql() + ")");
    }

    private String clause(String keyword, List<String> conjuncts, String otherwise) {
        List<String> present =
                conjuncts.stream().filter(text -> !text.isEmpty()).toList();
        return present.isEmpty()
                ? otherwise
                : keyword + String.join(" AND ", grammar.dice.percent(50) ? present.reversed() : present);
    }

    private Source source(Scope scope) {
        Dice dice = grammar.dice;
        return dice.part("source", () -> {
            if (dice.percent(scope.ctes().isEmpty() ? 0 : 70)) {
                return aliased(dice.oneOf(scope.ctes()));
            }
            if (grammar.mayNest(18)) {
                return derived("", scope);
            }
            if (grammar.mayNest(8)) {
                return aliased(new ReshapeGenerator(grammar).source());
            }
            if (dice.percent(3)) {
                return values();
            }
            if (grammar.mayReadLongTable(50)) {
                return aliased(Table.source(dice.oneOf(DataSet.FACTS, DataSet.FACTS, DataSet.DIMENSION)));
            }
            return aliased(Table.source(dice.percent(3) ? DataSet.VACANT : dice.oneOf(DataSet.TINY)));
        });
    }

    private Source values() {
        Dice dice = grammar.dice;
        List<Kind> kinds = grammar.kinds();
        List<String> rows = dice.several(
                1,
                3,
                () -> kinds.stream().map(kind -> kind.literalOrNull(dice)).collect(Collectors.joining(", ", "(", ")")));
        Source values = aliased(Source.of("(VALUES " + String.join(", ", rows) + ")", kinds));
        return values.withSql(values.sql() + "(" + Term.list(Term.outputs(kinds)) + ")");
    }

    private Source derived(String prefix, Scope scope) {
        List<Kind> kinds = grammar.kinds();
        return aliased(Source.of(prefix + "(" + grammar.queries.query(kinds, scope) + ")", kinds));
    }

    private Source aliased(Source source) {
        return source.as(grammar.freshName("r"));
    }
}
