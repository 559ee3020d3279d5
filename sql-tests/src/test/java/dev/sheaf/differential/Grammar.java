package dev.sheaf.differential;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The generators of one query, which call each other, and the budget that keeps the query small. What they write means
 * the same to Sheaf and to DuckDB, cannot fail, and has rows that SQL fully determines.
 */
final class Grammar {
    private static final int MOST_PARTS = 6;
    private static final int MOST_PARTS_BESIDE_LARGE_TABLE = 3;

    final Dice dice;
    final ValueGenerator values = new ValueGenerator(this);
    final ListGenerator lists = new ListGenerator(this);
    final PredicateGenerator predicates = new PredicateGenerator(this);
    final ShortForms shortForms = new ShortForms(this);
    final AggregateGenerator aggregates = new AggregateGenerator(this);
    final WindowGenerator windows = new WindowGenerator(this);
    final FromGenerator sources = new FromGenerator(this);
    final QueryGenerator queries = new QueryGenerator(this);

    /** How many more joins, subqueries and set operations the query may have. */
    private int partsLeft;
    /** Each part multiplies the rows, so only a query of few parts reads the longer tables, and only once. */
    private boolean longTableLeft;

    private int names;

    private Grammar(Dice dice, int parts, boolean longTable) {
        this.dice = dice;
        partsLeft = parts;
        longTableLeft = longTable;
    }

    static Grammar forQuery(Dice dice, boolean large) {
        int parts = 1 + dice.below(large ? MOST_PARTS_BESIDE_LARGE_TABLE : MOST_PARTS);
        return new Grammar(dice, parts, parts <= (large ? MOST_PARTS_BESIDE_LARGE_TABLE - 1 : MOST_PARTS - 2));
    }

    static Grammar withoutSubqueries(Dice dice) {
        return new Grammar(dice, 0, false);
    }

    /** DuckDB takes no subquery in some places, such as a lambda. */
    String withoutNesting(Supplier<String> text) {
        int parts = partsLeft;
        partsLeft = 0;
        String made = text.get();
        partsLeft = parts;
        return made;
    }

    boolean mayNest(int percent) {
        boolean nests = dice.percent(partsLeft > 0 ? percent : 0);
        partsLeft -= nests ? 1 : 0;
        return nests;
    }

    boolean mayReadLongTable(int percent) {
        boolean reads = dice.percent(longTableLeft ? percent : 0);
        longTableLeft &= !reads;
        return reads;
    }

    void forgoLongTable() {
        longTableLeft = false;
    }

    String freshName(String prefix) {
        return prefix + names++;
    }

    List<Kind> kinds() {
        return dice.several(1, 3, () -> Kind.random(dice));
    }

    /** The engines agree on where NULL goes only when they are told. */
    String orderBy(List<String> keys) {
        return dice.part(
                "order",
                () -> keys.stream()
                        .map(key -> key + dice.oneOf("", " DESC") + dice.oneOf(" NULLS FIRST", " NULLS LAST"))
                        .collect(Collectors.joining(", ", "ORDER BY ", "")));
    }

    String limit() {
        return " LIMIT " + dice.oneOf("1", "1", "2", "2", "3", "4", "0", "10", "2050")
                + dice.maybe(25, () -> " OFFSET " + dice.oneOf("1", "1", "2", "30"));
    }
}
