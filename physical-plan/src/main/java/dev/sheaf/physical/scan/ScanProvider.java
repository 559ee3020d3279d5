package dev.sheaf.physical.scan;

import dev.sheaf.exec.expr.BoundExpr;
import java.util.BitSet;
import java.util.List;

/** A table that can be scanned. A file format implements this, and nothing above it names the format. */
public interface ScanProvider {
    /** What a scan does with a filter. */
    enum Pushdown {
        /** It returns exactly the rows that pass. */
        EXACT,
        /** It may use the filter to skip rows, but some that fail remain. */
        INEXACT,
        /** It has no use for the filter. */
        UNSUPPORTED
    }

    /** The default suits every scan that hands its rows to a {@link ScanOutput}. */
    default Pushdown pushdown(BoundExpr filter) {
        return filter.isVolatile() ? Pushdown.UNSUPPORTED : Pushdown.EXACT;
    }

    /** The default suits a scan that cannot prune. */
    default Pushdown pushdown(FilterTarget target) {
        return target.filtersRows() ? Pushdown.INEXACT : Pushdown.UNSUPPORTED;
    }

    /** A table as {@code count} parts of about equal size, and those of them that are {@code left} to read. */
    record Parts(int count, BitSet left) {
        public static Parts whole() {
            return new Parts(1, BitSet.valueOf(new long[] {1}));
        }

        public double shareOf(BitSet parts) {
            return (double) parts.cardinality() / Math.max(count, 1);
        }
    }

    /** Estimates what the conjuncts {@code filters} prune. The parts are the same for all filters. */
    default Parts partsLeftByPruning(List<BoundExpr> filters) {
        return Parts.whole();
    }

    /** Estimates the share that such a reader needs of the parts that its filters leave. When unsure, that is all. */
    default double shareReadFor(BestRows wanted) {
        return 1;
    }

    ScanExec scan(ScanRequest request);
}
