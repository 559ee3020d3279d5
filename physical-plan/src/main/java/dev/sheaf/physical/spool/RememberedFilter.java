package dev.sheaf.physical.spool;

import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;

/** A predicate that stands in several branches of a {@link FilterTree}, and still tests each row of a batch only once. */
final class RememberedFilter {
    private static final byte UNTESTED = 0;
    private static final byte FAILED = 1;
    private static final byte PASSED = 2;

    private final RowFilter filter;
    private final byte[] outcomes = new byte[Batch.CAPACITY];
    private final Selection untested = new Selection();

    RememberedFilter(RowFilter filter) {
        this.filter = filter;
    }

    void forget() {
        Arrays.fill(outcomes, UNTESTED);
    }

    /** The filter of one branch, which keeps its rows while the others run. */
    RowFilter forBranch() {
        var passed = new Selection();
        return (columns, rows) -> select(columns, rows, passed);
    }

    private Selection select(Vector[] columns, Selection rows, Selection passed) {
        if (!keep(UNTESTED, rows, untested).isEmpty()) {
            note(untested, FAILED);
            note(filter.select(columns, untested), PASSED);
        }
        return keep(PASSED, rows, passed);
    }

    private void note(Selection rows, byte outcome) {
        for (int i = 0; i < rows.count(); i++) {
            outcomes[rows.rows()[i]] = outcome;
        }
    }

    private Selection keep(byte outcome, Selection rows, Selection kept) {
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            kept.rows()[count] = row;
            count += ((outcomes[row] ^ outcome) - 1) >>> 31;
        }
        return kept.setCount(count);
    }
}
