package dev.sheaf.exec.eval;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** CASE: each condition sees the rows that those before it left, and each result only the rows that chose it. */
final class CaseValue implements Evaluator {
    private final RowFilter[] conditions;
    private final Evaluator[] results;
    private final FlatVector output;
    private final Selection unmatched;

    /** {@code results} has one for each condition, and then that of ELSE. */
    CaseValue(RowFilter[] conditions, Evaluator[] results, DataType type, Workspace workspace) {
        this.conditions = conditions;
        this.results = results;
        output = workspace.vector(type);
        unmatched = workspace.selection();
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        output.reset();
        Selection remaining = rows;
        for (int branch = 0; !remaining.isEmpty(); branch++) {
            Selection matched = branch < conditions.length ? conditions[branch].select(columns, remaining) : remaining;
            if (matched.count() == rows.count()) {
                return results[branch].evaluate(columns, rows);
            }
            if (!matched.isEmpty()) {
                output.assign(results[branch].evaluate(columns, matched), matched);
                if (matched.count() == remaining.count()) {
                    break;
                }
                remaining = unmatched.setDifference(remaining, matched);
            }
        }
        return output;
    }
}
