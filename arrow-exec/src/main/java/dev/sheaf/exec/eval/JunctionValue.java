package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** AND or OR as a column of booleans. Each term sees only the rows that those before it have not decided. */
final class JunctionValue implements Evaluator {
    private final Evaluator[] terms;
    private final long decisive;
    private final FixedVector result;
    private final Selection undecided;

    /** {@code decisive} is the value of a term that settles a row: FALSE in an AND, TRUE in an OR. */
    JunctionValue(Evaluator[] terms, boolean decisive, Workspace workspace) {
        this.terms = terms;
        this.decisive = decisive ? 1 : 0;
        result = workspace.fixedVector();
        undecided = workspace.selection();
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        result.reset();
        undecided.set(rows);
        for (int i = 0; i < terms.length && !undecided.isEmpty(); i++) {
            Vector term = terms[i].evaluate(columns, undecided);
            if (term.mayHaveNulls() || result.mayHaveNulls()) {
                foldWithNulls(term);
            } else {
                fold(((FixedVector) term.base()).values(), term.ids());
            }
        }
        return result;
    }

    private void fold(long[] values, int[] ids) {
        long[] outcomes = result.values();
        int[] rows = undecided.rows();
        int kept = 0;
        for (int i = 0; i < undecided.count(); i++) {
            int row = rows[i];
            outcomes[row] = values[ids[row]];
            rows[kept] = row;
            kept += (int) (outcomes[row] ^ decisive);
        }
        undecided.setCount(kept);
    }

    /** A NULL term makes its row NULL, until a later term decides the row. */
    private void foldWithNulls(Vector term) {
        FixedVector base = (FixedVector) term.base();
        int[] ids = term.ids();
        long[] outcomes = result.values();
        boolean[] nulls = result.writableNulls();
        int[] rows = undecided.rows();
        int kept = 0;
        for (int i = 0; i < undecided.count(); i++) {
            int row = rows[i];
            boolean unknown = base.isNull(ids[row]);
            outcomes[row] = base.values()[ids[row]];
            boolean decides = !unknown && outcomes[row] == decisive;
            nulls[row] = !decides && (unknown || nulls[row]);
            rows[kept] = row;
            kept += decides ? 0 : 1;
        }
        undecided.setCount(kept);
    }
}
