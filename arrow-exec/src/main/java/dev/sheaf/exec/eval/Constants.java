package dev.sheaf.exec.eval;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions that read no column, with the kernels that queries run, so that the two cannot disagree. */
public final class Constants {
    private static final Vector[] NO_COLUMNS = {};

    /** Planning is outside {@code memory_limit}, so it has a budget of its own. */
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private static final long MAX_FOLDING_BYTES = 1 << 20;

    /** By how much a folded value may exceed the constants that it replaces, so that no plan far outgrows its text. */
    private static final int MAX_FOLDING_GROWTH = 4096;

    private Constants() {}

    public static Scalar evaluate(BoundExpr expression) {
        return evaluate(expression, MAX_BYTES);
    }

    /** The value, or null if the expression is better left to the query: it fails, or its value is large. */
    public static @Nullable Scalar fold(BoundExpr expression) {
        long given = constantBytes(expression);
        try {
            Scalar value = evaluate(expression, MAX_FOLDING_BYTES + 4 * given);
            return byteSize(value) <= given + MAX_FOLDING_GROWTH ? value : null;
        } catch (SheafException _) {
            return null;
        }
    }

    private static long constantBytes(BoundExpr expression) {
        return switch (expression) {
            case BoundExpr.Constant(Scalar value) -> byteSize(value);
            case BoundExpr.Call call ->
                call.arguments().stream().mapToLong(Constants::constantBytes).sum();
            case BoundExpr.Input _ -> 0;
        };
    }

    private static long byteSize(Scalar value) {
        return value.type().isBytes() && !value.isNull() ? value.bytes().length : 4L * Long.BYTES;
    }

    private static Scalar evaluate(BoundExpr expression, long maxBytes) {
        if (expression instanceof BoundExpr.Constant(Scalar value)) {
            return value;
        }
        MemoryReservation memory =
                new MemoryBudget(maxBytes).reservation("A constant, which may take an eighth of the heap,");
        return new ValueCompiler(new Workspace(memory, 1), false)
                .compile(expression)
                .evaluate(NO_COLUMNS, Selection.first(1))
                .get(0, expression.type());
    }
}
