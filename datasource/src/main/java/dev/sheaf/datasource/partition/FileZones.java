package dev.sheaf.datasource.partition;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Verdict;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.storage.StoredFile;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The files of a table as zones, with what their paths say of some fields. Of the others nothing is known. */
record FileZones(List<StoredFile> files, Map<Integer, PathColumn> columns) implements Zones {
    @Override
    public int count() {
        return files.size();
    }

    @Override
    public Bounds[] bounds(int field) {
        PathColumn column = columns.get(field);
        var bounds = new Bounds[count()];
        Arrays.setAll(
                bounds,
                file -> column == null
                        ? Bounds.UNKNOWN
                        : Bounds.of(column.values().get(file)));
        return bounds;
    }

    boolean readsPath(BoundExpr expression) {
        return expression.inputs().stream().anyMatch(columns::containsKey);
    }

    /** The path's values by field, and null for the stored fields. */
    Vector[] vectors(int file) {
        var vectors = new Vector[Collections.max(columns.keySet()) + 1];
        columns.forEach((field, column) ->
                vectors[field] = new ConstantVector(column.values().get(file)));
        return vectors;
    }

    /** The files that the conjuncts {@code filters} may pass. */
    BitSet leftBy(List<BoundExpr> filters) {
        var left = new BitSet();
        left.set(0, count());
        for (BoundExpr filter : filters) {
            if (readsPath(filter) && !filter.isVolatile()) {
                if (filter.inputs().stream().allMatch(columns::containsKey)) {
                    evaluate(filter, left);
                } else {
                    Verdict[] verdicts = Verdict.of(filter, this);
                    IntStream.range(0, count())
                            .filter(file -> verdicts[file] == Verdict.NO_ROW)
                            .forEach(left::clear);
                }
            }
        }
        return left;
    }

    /** Running a filter settles it whatever its functions are, which bounds cannot. */
    private void evaluate(BoundExpr filter, BitSet left) {
        RowFilter compiled = RowFilter.compile(filter, MemoryReservation.unbudgeted());
        for (int file = left.nextSetBit(0); file >= 0; file = left.nextSetBit(file + 1)) {
            left.set(file, mayPass(compiled, file));
        }
    }

    private boolean mayPass(RowFilter filter, int file) {
        try {
            return !filter.select(vectors(file), Selection.first(1)).isEmpty();
        } catch (SheafException failsOnlyIfARowGetsThere) {
            return true;
        }
    }
}
