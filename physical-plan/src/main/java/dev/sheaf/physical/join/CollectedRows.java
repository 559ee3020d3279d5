package dev.sheaf.physical.join;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.physical.pipeline.BatchConsumer;
import java.util.Map;

/**
 * Build rows of a join. A string column that is not a key keeps its dictionaries: the rows hold only ids into one list of
 * entries, so that whatever follows the join still works once per entry rather than once per row.
 *
 * @param entries for each such column, the strings that its ids stand for
 */
record CollectedRows(RowBuffer rows, Map<Integer, RowBuffer> entries) {
    int size() {
        return rows.size();
    }

    /** Pushes the rows as they came. */
    void pushTo(BatchConsumer output) {
        var positions = new int[Batch.CAPACITY];
        var columns = new BuildColumns(BuildColumns.forOnePass(this), positions);
        for (int first = 0; first < size(); first += Batch.CAPACITY) {
            Checkpoint.pass();
            Selection slice = Selection.first(Math.min(Batch.CAPACITY, size() - first));
            for (int i = 0; i < slice.count(); i++) {
                positions[i] = first + i;
            }
            output.push(new Batch(columns.at(slice), slice));
        }
    }
}
