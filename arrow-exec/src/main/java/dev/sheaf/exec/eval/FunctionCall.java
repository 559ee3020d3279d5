package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** Runs a function's {@link Kernel} on flat arguments, and keeps NULL rows away from a strict one. */
final class FunctionCall implements Evaluator {
    private final Kernel kernel;
    private final boolean strict;
    private final FlatValue[] sources;
    private final FlatVector[] arguments;
    private final PresentRows presentRows;
    private final FlatVector result;

    FunctionCall(ScalarFunction function, BoundExpr.Call call, ValueCompiler compiler) {
        Workspace workspace = compiler.workspace();
        kernel = function.kernel(call.site(), workspace.memory());
        strict = function.isStrict();
        sources = new FlatValue[call.arguments().size()];
        for (int i = 0; i < sources.length; i++) {
            BoundExpr argument = call.arguments().get(i);
            sources[i] = new FlatValue(compiler.compile(argument), argument.type(), workspace);
        }
        arguments = new FlatVector[sources.length];
        presentRows = new PresentRows(workspace);
        result = workspace.vector(call.type());
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        for (int i = 0; i < sources.length; i++) {
            arguments[i] = sources[i].evaluate(columns, rows);
        }
        Selection present = strict ? presentRows.of(arguments, rows) : rows;
        result.reset();
        PresentRows.setOthersNull(rows, present, result);
        if (!present.isEmpty()) {
            kernel.apply(arguments, present, result);
        }
        return result;
    }
}
