package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** A predicate that is NULL where any operand is, and elsewhere is up to its {@link Matcher}. */
final class StrictPredicate implements RowFilter {
    private final Evaluator[] evaluators;
    private final Matcher matcher;
    private final Vector[] operands;
    private final PresentRows presentRows;
    private final Selection matched;
    private Selection present;

    StrictPredicate(Evaluator[] evaluators, Matcher matcher, Workspace workspace) {
        this.evaluators = evaluators;
        this.matcher = matcher;
        operands = new Vector[evaluators.length];
        presentRows = new PresentRows(workspace);
        matched = workspace.selection();
        present = matched;
    }

    @Override
    public Selection select(Vector[] columns, Selection rows) {
        for (int i = 0; i < operands.length; i++) {
            operands[i] = evaluators[i].evaluate(columns, rows);
        }
        present = presentRows.of(operands, rows);
        matcher.match(operands, present, matched);
        return matched;
    }

    /** The rows of the last call for which the predicate was not NULL. */
    Selection lastPresent() {
        return present;
    }

    Vector lastOperand(int index) {
        return operands[index];
    }
}
