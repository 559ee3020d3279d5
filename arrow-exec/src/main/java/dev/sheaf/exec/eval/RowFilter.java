package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** Selects the rows for which a predicate is TRUE, on the same terms as an {@link Evaluator}. */
@FunctionalInterface
public interface RowFilter {
    static RowFilter compile(BoundExpr predicate, MemoryReservation memory) {
        return Sliced.makesText(predicate)
                ? new SlicedFilter(predicate, memory)
                : new FilterCompiler(ValueCompiler.forBatches(memory)).compile(predicate, true);
    }

    /** Decides {@code test}, which reads only column 0 and never fails or changes, once for each entry of a dictionary. */
    static RowFilter perDictionaryEntry(RowFilter test, MemoryReservation memory) {
        return new CachedVerdicts(0, test, new Workspace(memory, Batch.CAPACITY));
    }

    /** A subset of {@code rows}, perhaps {@code rows} itself. It is read-only, and valid until the next call. */
    Selection select(Vector[] columns, Selection rows);
}
