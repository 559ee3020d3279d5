package dev.sheaf.exec.function.lambda;

import dev.sheaf.exec.eval.Projector;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.Selection;
import java.util.List;

/** The kernel of {@code list_transform}: a projection of the child vector, under lists of the same lengths. */
final class ListTransform implements Kernel {
    private final LambdaInputs inputs;
    private final Projector body;

    /** Where in the result's elements the next values go. */
    private int next;

    ListTransform(Lambda lambda, CallSite call, MemoryReservation memory) {
        inputs = new LambdaInputs(lambda, call, memory);
        body = Projector.compile(List.of(lambda.body()), memory);
    }

    @Override
    public void apply(FlatVector[] arguments, Selection rows, FlatVector result) {
        var lists = (ListVector) result;
        next = lists.allocateLike((ListVector) arguments[0], rows);
        for (inputs.open(arguments, rows); inputs.next(); ) {
            body.project(inputs.columns(), inputs.rows(), values -> {
                lists.elements().append(values.column(0), values.rows(), next);
                next += values.count();
                return true;
            });
        }
    }
}
