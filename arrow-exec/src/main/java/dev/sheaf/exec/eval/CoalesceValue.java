package dev.sheaf.exec.eval;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** COALESCE: each argument sees only the rows where those before it are NULL. */
final class CoalesceValue implements Evaluator {
    private final Evaluator[] arguments;
    private final FlatVector output;
    private final Selection present;
    private final Selection missing;

    CoalesceValue(Evaluator[] arguments, DataType type, Workspace workspace) {
        this.arguments = arguments;
        output = workspace.vector(type);
        present = workspace.selection();
        missing = workspace.selection();
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        output.reset();
        Selection remaining = rows;
        for (int i = 0; ; i++) {
            Vector values = arguments[i].evaluate(columns, remaining);
            Selection taken = i == arguments.length - 1 ? remaining : present.withoutNulls(remaining, values);
            if (taken.count() == rows.count()) {
                return values;
            }
            output.assign(values, taken);
            if (taken.count() == remaining.count()) {
                return output;
            }
            remaining = missing.setDifference(remaining, taken);
        }
    }
}
