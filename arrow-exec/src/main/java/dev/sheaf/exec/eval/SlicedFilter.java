package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** A predicate that computes strings on its way, and so may take a batch in slices. */
final class SlicedFilter implements RowFilter {
    private final Sliced<RowFilter> filter;
    private final Selection output = new Selection();

    SlicedFilter(BoundExpr predicate, MemoryReservation memory) {
        filter = new Sliced<>(memory, values -> new FilterCompiler(values).compile(predicate, true));
    }

    @Override
    public Selection select(Vector[] columns, Selection rows) {
        output.setCount(0);
        filter.forEach(rows, (compiled, slice) -> compiled.select(columns, slice), (kept, _) -> {
            System.arraycopy(kept.rows(), 0, output.rows(), output.count(), kept.count());
            output.setCount(output.count() + kept.count());
            return true;
        });
        return output;
    }
}
