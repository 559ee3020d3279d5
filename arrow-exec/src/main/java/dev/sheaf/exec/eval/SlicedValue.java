package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** An expression of a fixed-width type that computes strings on its way, and so may take a batch in slices. */
final class SlicedValue implements Evaluator {
    private final Sliced<Evaluator> expression;
    private final FixedVector assembled;
    private Vector result;

    SlicedValue(BoundExpr value, MemoryReservation memory) {
        expression = new Sliced<>(memory, values -> values.compile(value));
        assembled = new FixedVector(Batch.CAPACITY, memory);
        result = assembled;
    }

    @Override
    public Vector evaluate(Vector[] columns, Selection rows) {
        assembled.reset();
        result = assembled;
        expression.forEach(rows, (compiled, slice) -> compiled.evaluate(columns, slice), (values, slice) -> {
            if (slice.count() == rows.count()) {
                result = values;
            } else {
                assembled.assign(values, slice);
            }
            return true;
        });
        return result;
    }
}
