package dev.sheaf.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The tables that a run of seeds shares. {@code t0} to {@code t2} have a few rows, and {@code vacant} has none. In
 * {@code facts} and {@code dims} values come in runs, so that the bounds of row groups and pages are narrow, and most
 * values of {@code facts.a} are ids of {@code dims}.
 *
 * @param large whether {@code facts} fills more than one batch
 */
record DataSet(List<Table> tables, boolean large) {
    static final String FACTS = "facts";
    static final String DIMENSION = "dims";
    static final String VACANT = "vacant";
    static final List<String> TINY = List.of("t0", "t1", "t2");
    static final int LARGE_ROWS = 2100;

    /** Every fifth set is large. Half of the others, and a quarter of the large ones, stay in memory. */
    static DataSet numbered(long number) {
        var dice = new Dice(~number);
        boolean large = number % 5 == 2;
        boolean inFiles = large ? number % 20 != 7 : number % 2 == 0;
        var tables = new ArrayList<Table>();
        for (String name : TINY) {
            tables.add(table(name, 4 + dice.below(5), Kind.FEW_LEVELS, inFiles, dice));
        }
        tables.add(table(VACANT, 0, Kind.FEW_LEVELS, inFiles, dice));
        tables.add(table(DIMENSION, 10 + dice.below(25), Kind.ALL_LEVELS / 2, inFiles, dice));
        int facts = large ? LARGE_ROWS + dice.below(LARGE_ROWS + 200) : 20 + dice.below(60);
        tables.add(table(FACTS, facts, Kind.ALL_LEVELS, inFiles, dice));
        return new DataSet(tables, large);
    }

    private static Table table(String name, int rows, int levels, boolean inFile, Dice dice) {
        List<String> types = Table.COLUMNS.stream()
                .map(column -> column.equals(Table.ID)
                        ? dice.oneOf("INTEGER", "BIGINT")
                        : column.kind().columnType(dice))
                .toList();
        List<List<String>> columns = Table.COLUMNS.stream()
                .map(column -> column.equals(Table.ID) ? ids(rows, dice) : values(column.kind(), rows, levels, dice))
                .toList();
        List<String> literals = IntStream.range(0, rows)
                .mapToObj(row ->
                        columns.stream().map(column -> column.get(row)).collect(Collectors.joining(", ", "(", ")")))
                .toList();
        return new Table(name, types, literals, inFile ? layout(rows, dice) : "");
    }

    /** Dense keys are indexed directly, and sparse ones are hashed. */
    private static List<String> ids(int rows, Dice dice) {
        int last = dice.percent(25) ? 90_000 : rows - 1;
        boolean descending = dice.percent(20);
        return IntStream.range(0, rows)
                .map(row -> descending ? rows - 1 - row : row)
                .mapToObj(id -> Integer.toString(id == rows - 1 ? last : id))
                .toList();
    }

    private static List<String> values(Kind kind, int rows, int levels, Dice dice) {
        // Without NULLs, statistics can prove that every row matches.
        boolean nullable = dice.percent(75);
        int longestRun = dice.percent(25) ? 1 : Math.max(1, rows / 6);
        var values = new ArrayList<String>();
        while (values.size() < rows) {
            int lowest = dice.below(dice.percent(35) ? Kind.FEW_LEVELS : levels);
            int spread = 1 + dice.below(3);
            int nullChance = nullable ? dice.oneOf(List.of(0, 0, 0, 0, 0, 15, 30, 100)) : 0;
            for (int left = 1 + dice.below(longestRun); left > 0; left--) {
                values.add(dice.percent(nullChance) ? "NULL" : kind.literal((lowest + dice.below(spread)) % levels));
            }
        }
        return values;
    }

    /** A column that outgrows a small page also outgrows its dictionary. */
    private static String layout(int rows, Dice dice) {
        int groupRows = 2 + rows / (1 + dice.below(5));
        return "ROW_GROUP_SIZE " + groupRows + ", PAGE_ROWS " + (1 + groupRows / (1 + dice.below(6)))
                + dice.maybe(30, () -> ", PAGE_SIZE 64")
                + dice.maybe(40, () -> ", BLOOM_FILTER_COLUMNS 'a,id,d,x,s,dt'");
    }

    DataSet with(int position, Table table) {
        var edited = new ArrayList<>(tables);
        edited.set(position, table);
        return new DataSet(edited, large);
    }
}
