package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.Expr;
import dev.sheaf.physical.dynamic.DynamicFilter.Preference;
import dev.sheaf.physical.scan.ScanProvider;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * What one reader needs of a table, as far as cost goes.
 *
 * @param conjuncts over {@link BaseColumns}
 * @param chores the cost over the whole table of each thing that it needs done, by what it is: a field to decode, or a
 *     conjunct to test. Readers of one scan pay for a chore once.
 * @param parts the parts of the table that pruning leaves it
 * @param visit how it would go through those parts by itself
 * @param rowsRead in those parts
 * @param bufferCost of keeping its rows, should it have to wait
 */
record ScanShape(
        List<Expr> conjuncts,
        Map<Object, Double> chores,
        ScanProvider.Parts parts,
        Visit visit,
        double rowsRead,
        double bufferCost) {
    /** Best first, toward one end of a term over {@link BaseColumns}. */
    record Order(Expr term, Preference end) {}

    /**
     * @param orders those that take turns, or none for the table's own order
     * @param share of its parts that it reads before it stops
     */
    record Visit(Set<Order> orders, double share) {
        static final Visit WHOLE = new Visit(Set.of(), 1);
    }

    /** A reader of a scan. A buffered one cannot run when the scan does. */
    record Reader(ScanShape shape, boolean buffered) {
        /** What it adds to a shared scan that reads all its parts, besides its chores. */
        double overhead() {
            return overhead(1);
        }

        private double overhead(double shareRead) {
            return Costs.READER + shareRead * shape.rowsRead * Costs.READER_ROW + (buffered ? shape.bufferCost : 0);
        }

        /** The same reader, if it turned out not to stop. */
        Reader unstopped() {
            return new Reader(
                    new ScanShape(
                            shape.conjuncts, shape.chores, shape.parts, Visit.WHOLE, shape.rowsRead, shape.bufferCost),
                    buffered);
        }
    }

    double costAlone() {
        double whole = 0;
        for (double chore : chores.values()) {
            whole += chore;
        }
        return whole * parts.shareOf(parts.left()) * visit.share();
    }

    /**
     * One scan does each chore on the parts where some reader needs it. Its readers are counted on to stop early only if
     * all want the same order and none is buffered, and then a chore lasts as long as the last reader that needs it.
     */
    static double costTogether(List<Reader> readers) {
        boolean stops = readers.stream().noneMatch(Reader::buffered)
                && readers.stream()
                                .map(reader -> reader.shape().visit().orders())
                                .distinct()
                                .count()
                        == 1;
        ToDoubleFunction<Reader> shareRead =
                reader -> stops ? reader.shape().visit().share() : 1;
        var neededIn = new HashMap<Object, BitSet>();
        double cost = 0;
        for (Reader reader : readers.stream()
                .sorted(Comparator.comparingDouble(shareRead).reversed())
                .toList()) {
            ScanProvider.Parts parts = reader.shape().parts();
            double share = shareRead.applyAsDouble(reader);
            cost += reader.overhead(share);
            for (Map.Entry<Object, Double> chore : reader.shape().chores().entrySet()) {
                BitSet done = neededIn.computeIfAbsent(chore.getKey(), _ -> new BitSet());
                double before = parts.shareOf(done);
                done.or(parts.left());
                cost += chore.getValue() * (parts.shareOf(done) - before) * share;
            }
        }
        return cost;
    }
}
