package dev.sheaf.physical.scan;

import dev.sheaf.exec.expr.BoundExpr;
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

    /** Estimates the share of the rows that is left to read once the conjuncts {@code filters} have pruned. */
    default double shareLeftByPruning(List<BoundExpr> filters) {
        return 1;
    }

    ScanExec scan(ScanRequest request);
}
