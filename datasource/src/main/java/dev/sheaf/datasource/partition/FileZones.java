package dev.sheaf.datasource.partition;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.ZoneChoice;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.storage.StoredFile;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;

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
        return ZoneChoice.leftBy(filters.stream().filter(this::readsPath).toList(), this);
    }
}
