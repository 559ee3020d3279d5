package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.physical.scan.ScanProvider;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What one reader needs of a table, as far as cost goes.
 *
 * @param conjuncts over {@link BaseColumns}
 * @param chores the cost over the whole table of each thing that it needs done, by what it is: a field to decode, or a
 *     conjunct to test. Readers of one scan pay for a chore once.
 * @param parts the parts of the table that pruning leaves it
 * @param shareReadAlone how much of those parts it would read by itself, given that it may stop early
 * @param rowsRead in those parts
 * @param bufferCost of keeping its rows, should it have to wait
 */
record ScanShape(
        List<Expr> conjuncts,
        Map<Object, Double> chores,
        ScanProvider.Parts parts,
        double shareReadAlone,
        double rowsRead,
        double bufferCost) {
    /** How many parts a reader that stops early is expected to read. */
    private static final double PARTS_BEFORE_STOPPING = 3;

    /** A reader of a scan. A buffered one cannot run when the scan does. */
    record Reader(ScanShape shape, boolean buffered) {
        /** What it adds to a shared scan, besides its chores. */
        double overhead() {
            return Costs.READER + shape.rowsRead * Costs.READER_ROW + (buffered ? shape.bufferCost : 0);
        }
    }

    /** {@code pruner} tells the parts that conjuncts over the base columns leave. */
    static ScanShape of(
            PlanNode.Scan scan,
            Dependencies.Leaf leaf,
            double rowsOut,
            BaseColumns base,
            Function<List<Expr>, ScanProvider.Parts> pruner) {
        Table table = scan.table();
        Map<Column, Expr> baseColumns = base.of(scan);
        List<Expr> conjuncts = leaf.access().conjuncts().stream()
                .map(each -> Exprs.substitute(each, baseColumns))
                .toList();
        var chores = new LinkedHashMap<Object, Double>();
        for (int field : scan.fields()) {
            chores.put(
                    field,
                    table.rowCount() * (table.statistics(field).bytesPerRow() * Costs.PAGE_BYTE + Costs.DECODE_VALUE));
        }
        conjuncts.forEach(conjunct -> chores.put(conjunct, table.rowCount() * Costs.EVALUATE));
        ScanProvider.Parts parts = pruner.apply(conjuncts);
        double readAlone = leaf.stopsEarly()
                ? Math.min(1, PARTS_BEFORE_STOPPING / Math.max(parts.left().cardinality(), 1))
                : 1;
        double rowsRead = table.rowCount() * parts.shareOf(parts.left());
        return new ScanShape(
                conjuncts,
                chores,
                parts,
                readAlone,
                rowsRead,
                Costs.buffer(rowsOut, leaf.access().outputs()));
    }

    double costAlone() {
        double whole = 0;
        for (double chore : chores.values()) {
            whole += chore;
        }
        return whole * parts.shareOf(parts.left()) * shareReadAlone;
    }

    /** One scan does each chore on the parts where some reader needs it. */
    static double costTogether(List<Reader> readers) {
        var neededIn = new HashMap<Object, BitSet>();
        double cost = 0;
        for (Reader reader : readers) {
            ScanProvider.Parts parts = reader.shape().parts();
            cost += reader.overhead();
            for (Map.Entry<Object, Double> chore : reader.shape().chores().entrySet()) {
                BitSet done = neededIn.computeIfAbsent(chore.getKey(), _ -> new BitSet());
                double before = parts.shareOf(done);
                done.or(parts.left());
                cost += chore.getValue() * (parts.shareOf(done) - before);
            }
        }
        return cost;
    }
}
