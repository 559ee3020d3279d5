package dev.sheaf.datasource.prune;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.physical.dynamic.Domain;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.BestRows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * Estimates how many zones a scan in {@link VisitOrder} reads before its dynamic filter excludes the rest.
 *
 * <p>It takes the worst cutoff that the bounds allow, and counts the zones that reach past it. Where every row passes the
 * filters, one row has the zone's best value. Any other row may have its worst, since a filter may reject just the good
 * ones. So a filtered {@code max} over [0, 9], [10, 19], [20, 29] is sure of 20 and reads one zone. Over [0, 27], [1, 28],
 * [2, 29] it is sure only of 2 and reads all three, though without the filter it would read one.
 */
public final class BestFirstEstimate {
    /** A zone is expected to give this many rows that are at least as good as {@code value}. */
    private record Yield(int zone, Scalar value, double rows) {}

    private final BestRows wanted;
    private final boolean smallest;
    private final Bounds[] bounds;
    private final BitSet left = new BitSet();
    private final List<Yield> yields = new ArrayList<>();

    private BestFirstEstimate(BestRows wanted, Zones zones, double zoneRows) {
        this.wanted = wanted;
        smallest = wanted.end().isSmallest();
        bounds = ExprBounds.of(wanted.term(), zones);
        Admission[] byFilters = ZoneFilter.judge(wanted.filters(), Admission.READ, zones);
        Admission[] byConditions = ZoneFilter.judge(wanted.conditions(), Admission.READ, zones);
        for (int zone = 0; zone < bounds.length; zone++) {
            if (byFilters[zone] instanceof Admission.Read(BitSet filters)) {
                left.set(zone);
                if (bounds[zone].hasValues() && byConditions[zone] instanceof Admission.Read(BitSet conditions)) {
                    boolean allPass = filters.cardinality() == wanted.filters().size()
                            && conditions.cardinality() == wanted.conditions().size();
                    addYields(zone, allPass, zoneRows);
                }
            }
        }
    }

    /** The share that is read of the zones that static pruning leaves, when they hold {@code tableRows} in all. */
    public static double shareRead(BestRows wanted, Zones zones, double tableRows) {
        return new BestFirstEstimate(wanted, zones, tableRows / Math.max(zones.count(), 1)).shareRead();
    }

    private void addYields(int zone, boolean allPass, double zoneRows) {
        Range numbers = bounds[zone].ranges().getFirst();
        Scalar best = smallest ? numbers.min() : numbers.max();
        Scalar worst = smallest ? numbers.max() : numbers.min();
        if (allPass && best != null) {
            yields.add(new Yield(zone, best, 1));
        }
        if (worst != null) {
            boolean allCount = allPass && !bounds[zone].nulls();
            yields.add(new Yield(zone, worst, allCount ? zoneRows - 1 : zoneRows * wanted.passingShare()));
        }
    }

    private double shareRead() {
        Comparator<Yield> ascending = Comparator.comparing(Yield::value);
        yields.sort(smallest ? ascending : ascending.reversed());
        var read = new BitSet();
        double rows = 0;
        for (Yield each : yields) {
            read.set(each.zone());
            rows += each.rows();
            if (rows >= wanted.count()) {
                Domain better = betterThan(each.value());
                left.stream().filter(zone -> bounds[zone].overlaps(better)).forEach(read::set);
                return (double) read.cardinality() / left.cardinality();
            }
        }
        return 1;
    }

    private Domain betterThan(Scalar cutoff) {
        boolean nulls = wanted.end().hasNullsFirst();
        return smallest
                ? Domain.below(cutoff, wanted.keepsTies(), nulls)
                : Domain.above(cutoff, wanted.keepsTies(), nulls);
    }
}
