package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * A CASE whose results are all constants, as a dictionary with one entry per branch. Its generation never changes, so
 * an operator that groups by it hashes each result once.
 */
final class ConstantCase implements Evaluator {
    private final RowFilter[] conditions;
    private final DictionaryVector output;
    private final Selection unmatched;

    ConstantCase(RowFilter[] conditions, List<BoundExpr> results, DataType type, Workspace workspace) {
        this.conditions = conditions;
        FlatVector entries = FlatVector.allocate(type, results.size(), workspace.memory());
        for (int branch = 0; branch < results.size(); branch++) {
            entries.set(branch, ((BoundExpr.Constant) results.get(branch)).value());
        }
        output = new DictionaryVector(entries, results.size(), DictionaryVector.nextGeneration(), workspace.ids());
        unmatched = workspace.selection();
    }

    static boolean accepts(BoundExpr.Call call) {
        return call.operation() instanceof Operation.Case
                && Shapes.caseResults(call).stream().allMatch(BoundExpr.Constant.class::isInstance);
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        Arrays.fill(output.ids(), 0, rows.end(), conditions.length);
        Selection remaining = rows;
        for (int branch = 0; branch < conditions.length; branch++) {
            Selection matched = conditions[branch].select(columns, remaining);
            choose(output.ids(), matched.rows(), matched.count(), branch);
            if (matched.count() == remaining.count() || branch == conditions.length - 1) {
                break;
            }
            remaining = unmatched.setDifference(remaining, matched);
        }
        return output;
    }

    private static void choose(int[] ids, int[] rows, int count, int branch) {
        for (int i = 0; i < count; i++) {
            ids[rows[i]] = branch;
        }
    }
}
