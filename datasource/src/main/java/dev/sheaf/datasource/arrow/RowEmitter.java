package dev.sheaf.datasource.arrow;

import dev.sheaf.exec.arrow.ArrowRows;
import dev.sheaf.exec.arrow.BatchImport;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanOutput;

/** Hands Arrow's rows to one worker's output, which has only the values converted that survive its filters. */
record RowEmitter(BatchImport columns, ScanOutput output) {
    /** Emits rows {@code from} to {@code to - 1}, which came from {@code part}. Returns whether more are wanted. */
    boolean emit(OpenPart part, ArrowRows rows, int from, int to) {
        for (long start = from; start < to; start += Batch.CAPACITY) {
            if (!output.emit(
                    new Window(columns, part, rows, (int) start, (int) Math.min(Batch.CAPACITY, to - start)))) {
                return false;
            }
        }
        return true;
    }

    private record Window(BatchImport columns, OpenPart part, ArrowRows source, int from, int size)
            implements LazyBatch {
        @Override
        public Vector decode(int field, Selection rows) {
            return part.explained(() -> columns.read(source, field, from, rows));
        }
    }
}
