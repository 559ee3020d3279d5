package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.scalar.json.SharedDocuments;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import java.util.function.Predicate;

/** Computes several expressions on the same terms as an {@link Evaluator}, and what they have in common only once. */
public final class Projector {
    private final Sliced<Compiled> expressions;

    private Projector(SharedSubexpressions plan, MemoryReservation memory) {
        expressions = new Sliced<>(memory, compiler -> new Compiled(plan, compiler));
    }

    public static Projector compile(List<BoundExpr> expressions, MemoryReservation memory) {
        return new Projector(new SharedSubexpressions(SharedDocuments.in(expressions)), memory);
    }

    /**
     * Lends {@code consumer} a column for each expression, with the rows at their own positions. They come as one batch,
     * or in slices if they make long strings. Returns false as soon as {@code consumer} does.
     */
    public boolean project(Vector[] columns, Selection rows, Predicate<Batch> consumer) {
        return expressions.forEach(
                rows,
                (compiled, slice) -> compiled.evaluate(columns, slice),
                (results, slice) -> consumer.test(new Batch(results, slice)));
    }

    private static final class Compiled {
        private final int inputCount;
        private final Evaluator[] shared;
        private final Evaluator[] outputs;
        private final Vector[] extendedColumns;
        private final Vector[] results;

        Compiled(SharedSubexpressions plan, ValueCompiler compiler) {
            inputCount = plan.inputCount();
            shared = compiler.compileAll(plan.shared());
            outputs = compiler.compileAll(plan.outputs());
            extendedColumns = new Vector[inputCount + shared.length];
            results = new Vector[outputs.length];
        }

        Vector[] evaluate(Vector[] columns, Selection rows) {
            System.arraycopy(columns, 0, extendedColumns, 0, inputCount);
            for (int i = 0; i < shared.length; i++) {
                extendedColumns[inputCount + i] = shared[i].evaluate(extendedColumns, rows);
            }
            for (int i = 0; i < outputs.length; i++) {
                results[i] = outputs[i].evaluate(extendedColumns, rows);
            }
            return results;
        }
    }
}
