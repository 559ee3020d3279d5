package dev.sheaf.exec.function.lambda;

import dev.sheaf.exec.eval.Projector;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The kernel of {@code list_reduce}. Each step of one list needs the step before it, so a batch runs across the lists: first
 * on the first element of each, then on the second of those that have one, and so on.
 */
final class ListReduce implements Kernel {
    private final boolean hasInitial;
    private final int firstCapture;
    private final int arity;
    private final Projector body;

    /** Gives a first element the result's type. */
    private final Projector seed;

    private final Vector[] columns;
    private final int[] picks;
    private final FixedVector positions;
    private final Selection unfinished = new Selection();

    private final MemoryReservation memory;

    /** Each row's value so far, and room for those of the next step. They are under the result's quota, since they grow into it. */
    private final List<FlatVector> values = new ArrayList<>();

    ListReduce(LambdaFunction function, CallSite call, MemoryReservation memory) {
        hasInitial = function.kind() == LambdaFunction.Kind.FOLD;
        firstCapture = function.kind().firstCapture();
        arity = function.lambda().arity();
        body = Projector.compile(List.of(function.lambda().body()), memory);
        BoundExpr first =
                Lambda.input(0, hasInitial ? call.result() : call.type(0).element());
        seed = Projector.compile(
                List.of(new BoundExpr.Call(new Operation.Cast(false), List.of(first), call.result())), memory);
        columns = new Vector[arity + call.arguments().size() - firstCapture];
        picks = memory.ints(Batch.CAPACITY);
        positions = new FixedVector(Batch.CAPACITY, memory);
        this.memory = memory;
    }

    @Override
    public void apply(FlatVector[] arguments, Selection rows, FlatVector result) {
        while (values.size() < 2) {
            values.add(result.newEmpty(memory));
        }
        var lists = (ListVector) arguments[0];
        Vector elements = DictionaryVector.view(lists.elements(), picks);
        unfinished.set(rows);
        if (!hasInitial) {
            pickFirst(lists);
        }
        step(seed, new Vector[] {hasInitial ? arguments[1] : elements});
        System.arraycopy(arguments, firstCapture, columns, arity, arguments.length - firstCapture);
        columns[1] = elements;
        if (arity > 2) {
            columns[2] = positions;
        }
        for (int index = hasInitial ? 0 : 1; pick(lists, index, result); index++) {
            Checkpoint.tick();
            columns[0] = values.getFirst();
            step(body, columns);
        }
    }

    private void pickFirst(ListVector lists) {
        for (int i = 0; i < unfinished.count(); i++) {
            int row = unfinished.rows()[i];
            if (lists.lengths()[row] == 0) {
                throw KernelErrors.data("list_reduce cannot reduce an empty list without an initial value");
            }
            picks[row] = lists.starts()[row];
        }
    }

    /** Points at each list's element at {@code index}, and gives the lists that have ended their result. Returns whether any is left. */
    private boolean pick(ListVector lists, int index, FlatVector result) {
        int[] rows = unfinished.rows();
        FlatVector soFar = values.getFirst();
        int kept = 0;
        for (int i = 0; i < unfinished.count(); i++) {
            int row = rows[i];
            if (index < lists.lengths()[row]) {
                picks[row] = lists.starts()[row] + index;
                positions.values()[row] = index + 1L;
                rows[kept++] = row;
            } else {
                result.copy(row, soFar, row);
            }
        }
        return !unfinished.setCount(kept).isEmpty();
    }

    private void step(Projector expression, Vector[] inputs) {
        FlatVector next = values.getLast();
        next.reset();
        next.ensureCapacity(unfinished.end());
        expression.project(inputs, unfinished, results -> {
            next.assign(results.column(0), results.rows());
            return true;
        });
        Collections.swap(values, 0, 1);
    }
}
