package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** The rows that some filter selects. Each filter sees only what those before it left. */
final class AnyOf implements RowFilter {
    private final RowFilter[] filters;
    private final Selection unmatched;
    private final Selection output;

    AnyOf(RowFilter[] filters, Workspace workspace) {
        this.filters = filters;
        unmatched = workspace.selection();
        output = workspace.selection();
    }

    @Override
    public Selection select(Vector[] columns, Selection rows) {
        Selection remaining = rows;
        for (RowFilter filter : filters) {
            Selection matched = filter.select(columns, remaining);
            if (matched.count() == remaining.count()) {
                return rows;
            }
            if (!matched.isEmpty()) {
                remaining = unmatched.setDifference(remaining, matched);
            }
        }
        return remaining.count() == rows.count() ? output.setCount(0) : output.setDifference(rows, remaining);
    }
}
