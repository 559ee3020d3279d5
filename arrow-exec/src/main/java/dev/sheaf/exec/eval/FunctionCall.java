package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Runs a function's {@link Kernel} on flat arguments, and keeps NULL rows away from a strict one. */
final class FunctionCall implements Evaluator {
    private final Kernel kernel;
    private final boolean strict;
    private final FlatValue[] sources;
    private final FlatVector[] arguments;
    private final PresentRows presentRows;
    private final FlatVector result;

    /** The result of a call among the arguments, which is no longer needed once the kernel has run. */
    private @Nullable FixedVector spent;

    FunctionCall(ScalarFunction function, BoundExpr.Call call, ValueCompiler compiler) {
        Workspace workspace = compiler.workspace();
        kernel = function.kernel(call.site(), workspace.memory());
        strict = function.isStrict();
        sources = new FlatValue[call.arguments().size()];
        FixedVector reusable = null;
        for (int i = 0; i < sources.length; i++) {
            BoundExpr argument = call.arguments().get(i);
            Evaluator source = compiler.compile(argument);
            sources[i] = new FlatValue(source, argument.type(), workspace);
            if (source instanceof FunctionCall inner) {
                reusable = inner.spent == null ? reusable : inner.spent;
                spent = inner.result instanceof FixedVector fixed ? fixed : spent;
            }
        }
        arguments = new FlatVector[sources.length];
        presentRows = new PresentRows(workspace);
        // So a chain such as a + 1 + 2 + 3 alternates between two vectors.
        result = reusable == null || call.type().isBytes() ? workspace.vector(call.type()) : reusable;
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
