package dev.sheaf.optimizer.joinorder;

/**
 * The cost of a join tree, in units of one row's probe into a hash table.
 *
 * <p>A tree is one pipeline that streams its {@code driver} relation through hash tables. A join builds on its smaller
 * side and hands the keys to the other side's driver, whose scan then drops the rows without a match. That shrinks
 * the {@code streaming} cost of all the joins below too, but not the cost of {@code building} their tables.
 *
 * @param driver the set of the one relation that is streamed
 */
record JoinCost(double building, double streaming, long driver) {
    private static final double BUILD_ROW = 4;
    /** What a row costs more if its key has several columns, which no bitmap can index. */
    private static final double HASH_ROW = 4;

    private static final double BUILD_WORD = 0.5;
    private static final double TEST_KEY_FILTER = 0.25;
    private static final double DECODE_WORD = 0.25;
    private static final double OUTPUT_ROW = 1;

    /** One input of a join. {@code words} is the width of its payload. */
    record Side(JoinCost cost, double rows, double words) {}

    /** @param groupedRows the rows that the relation's own aggregates consume, which a key filter reduces as well */
    static JoinCost ofRelation(long relation, double rows, double words, double groupedRows) {
        return new JoinCost(0, rows * words * DECODE_WORD + groupedRows * BUILD_ROW, relation);
    }

    /** @param passing the share of the probe side that the build side's key filter lets through */
    static JoinCost ofHashJoin(Side build, Side probe, int keys, double passing, double outputRows) {
        double probing = (probe.cost.streaming + probe.rows) * passing + probe.rows * TEST_KEY_FILTER;
        return of(build, probe, keys > 1 ? BUILD_ROW + HASH_ROW : BUILD_ROW, probing + outputRows * OUTPUT_ROW);
    }

    static JoinCost ofNestedLoop(Side build, Side probe, double outputRows) {
        return of(build, probe, BUILD_ROW, probe.cost.streaming + probe.rows * build.rows + outputRows * OUTPUT_ROW);
    }

    private static JoinCost of(Side build, Side probe, double perRow, double streaming) {
        double building = build.cost.total() + build.rows * (perRow + build.words * BUILD_WORD);
        return new JoinCost(probe.cost.building + building, streaming, probe.cost.driver);
    }

    double total() {
        return building + streaming;
    }
}
