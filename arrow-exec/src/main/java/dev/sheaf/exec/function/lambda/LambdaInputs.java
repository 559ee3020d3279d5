package dev.sheaf.exec.function.lambda;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.ElementBatches;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** The batches that a lambda of one element runs on. Each row is an element, with its position and its list's captures. */
final class LambdaInputs {
    private final ElementBatches batches;
    private final FlatVector elements;
    private final @Nullable FixedVector positions;
    private final Vector[] columns;
    private final int arity;
    private FlatVector[] arguments = {};

    LambdaInputs(Lambda lambda, CallSite call, MemoryReservation memory) {
        arity = lambda.arity();
        batches = new ElementBatches(memory);
        elements = FlatVector.allocate(call.type(0).element(), Batch.CAPACITY, memory);
        positions = arity > 1 ? new FixedVector(Batch.CAPACITY, memory) : null;
        columns = new Vector[arity + call.arguments().size() - 1];
    }

    void open(FlatVector[] listsAndCaptures, Selection rows) {
        arguments = listsAndCaptures;
        batches.open(arguments[0], rows);
    }

    /** Moves to the next batch, and returns false if no element is left. */
    boolean next() {
        if (!batches.next()) {
            return false;
        }
        columns[0] = elements.flatten(batches.elements(), batches.selection());
        if (positions != null) {
            for (int i = 0; i < batches.count(); i++) {
                positions.values()[i] = batches.indexOf(i) + 1L;
            }
            columns[1] = positions;
        }
        for (int capture = 1; capture < arguments.length; capture++) {
            columns[arity + capture - 1] = DictionaryVector.view(arguments[capture], batches.owners());
        }
        return true;
    }

    /** The lambda's inputs, of which the first is the element. */
    Vector[] columns() {
        return columns;
    }

    Selection rows() {
        return batches.selection();
    }

    /** For each element, the row of its list. */
    int[] owners() {
        return batches.owners();
    }
}
