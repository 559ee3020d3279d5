package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** The rows that every filter selects. Each filter sees only what those before it kept. */
final class AllOf implements RowFilter {
    private final RowFilter[] filters;

    AllOf(RowFilter[] filters) {
        this.filters = filters;
    }

    @Override
    public Selection select(Vector[] columns, Selection rows) {
        Selection kept = rows;
        for (int i = 0; i < filters.length && !kept.isEmpty(); i++) {
            kept = filters[i].select(columns, kept);
        }
        return kept;
    }
}
