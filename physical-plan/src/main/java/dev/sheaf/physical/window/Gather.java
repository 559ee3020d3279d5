package dev.sheaf.physical.window;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** Copies an operand's values from chosen positions into rows of a result. */
final class Gather {
    private final int[] order;
    private final int[] sources = new int[Batch.CAPACITY];
    private final Vector view;
    private final Selection targets = new Selection();

    Gather(Operand operand, Partitions input) {
        this.order = input.order();
        this.view = operand.view(sources);
    }

    /** Rows are added in ascending order. */
    void add(int row, int position) {
        sources[row] = order[position];
        targets.rows()[targets.count()] = row;
        targets.setCount(targets.count() + 1);
    }

    void flushTo(FlatVector results) {
        results.assign(view, targets);
        targets.setCount(0);
    }
}
