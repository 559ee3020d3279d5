package dev.sheaf.exec.function.lambda;

import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.Selection;
import java.util.Arrays;

/** The kernel of {@code list_filter}: a filter of the child vector, under lists that count what it kept. */
final class ListFilter implements Kernel {
    private final LambdaInputs inputs;
    private final RowFilter condition;

    ListFilter(Lambda lambda, CallSite call, MemoryReservation memory) {
        inputs = new LambdaInputs(lambda, call, memory);
        condition = RowFilter.compile(lambda.body(), memory);
    }

    @Override
    public void apply(FlatVector[] arguments, Selection selection, FlatVector result) {
        var lists = (ListVector) result;
        int[] lengths = lists.lengths();
        Arrays.fill(lengths, 0, selection.end(), 0);
        for (inputs.open(arguments, selection); inputs.next(); ) {
            Selection kept = condition.select(inputs.columns(), inputs.rows());
            lists.elements().append(inputs.columns()[0], kept, lists.allocateStretch(kept.count()));
            count(inputs.owners(), kept, lengths);
        }
        int[] rows = selection.rows();
        for (int i = 0, start = 0; i < selection.count(); start += lengths[rows[i++]]) {
            lists.starts()[rows[i]] = start;
        }
    }

    private static void count(int[] owners, Selection kept, int[] lengths) {
        int[] elements = kept.rows();
        for (int i = 0; i < kept.count(); i++) {
            lengths[owners[elements[i]]]++;
        }
    }
}
