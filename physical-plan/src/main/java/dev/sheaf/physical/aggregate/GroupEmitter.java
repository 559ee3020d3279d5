package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import java.util.Arrays;

/** One worker's way to pass on finished groups: their keys, then their aggregates' results. */
final class GroupEmitter {
    private final BatchConsumer output;
    private final FlatVector[] results;
    private final int[] positions = new int[Batch.CAPACITY];

    GroupEmitter(HashAggregateExec exec, MemoryReservation memory, BatchConsumer output) {
        this.output = output;
        this.results = FlatVector.allocate(exec.resultTypes(), memory);
    }

    /** Returns false if no more rows are wanted. */
    boolean emit(Groups groups, int first, int end) {
        RowBuffer keys = groups.table().keys();
        Vector[] columns = Arrays.copyOf(keys.view(positions), keys.width() + results.length);
        System.arraycopy(results, 0, columns, keys.width(), results.length);
        for (int start = first; start < end; start += Batch.CAPACITY) {
            int count = Math.min(Batch.CAPACITY, end - start);
            for (int i = 0; i < count; i++) {
                positions[i] = start + i;
            }
            groups.accumulators().writeResults(positions, count, results);
            if (!output.push(new Batch(columns, Selection.first(count)))) {
                return false;
            }
        }
        return true;
    }
}
