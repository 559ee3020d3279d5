package dev.sheaf.server.flight;

import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.exec.arrow.BatchExport;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.TaskRunner;
import dev.sheaf.exec.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Converts a query's rows to Arrow on the database's workers, a round of batches at a time. The first batch, and a round with
 * few rows, are converted by the caller, since that is quicker than handing them over. For one thread.
 */
final class RecordBatches implements AutoCloseable {
    private static final int BATCHES_PER_TASK = 4;
    private static final int LARGEST_ROUND = 4 * BATCHES_PER_TASK;

    /** A slow query's rows must not wait for a round to fill. */
    private static final long LONGEST_GATHERING_NANOS = 10_000_000;

    private final QueryOutput output;
    private final TaskRunner workers;
    private final BufferAllocator allocator;
    private final @Nullable ArrowRecordBatch[] round = new ArrowRecordBatch[LARGEST_ROUND];
    private int converted;
    private int taken;
    private int nextRoundSize = 1;

    RecordBatches(QueryOutput output, TaskRunner workers, BufferAllocator allocator) {
        this.output = output;
        this.workers = workers;
        this.allocator = allocator;
    }

    /** The next batch, for the caller to close, or null after the last. */
    @Nullable
    ArrowRecordBatch next() {
        output.checkLive();
        if (taken == converted) {
            convert(gather());
        }
        if (taken == converted) {
            return null;
        }
        ArrowRecordBatch batch = round[taken];
        round[taken++] = null;
        return batch;
    }

    private List<Batch> gather() {
        var batches = new ArrayList<Batch>();
        long start = System.nanoTime();
        for (Batch batch = output.next(); batch != null; batch = output.next()) {
            batches.add(batch);
            if (batches.size() == nextRoundSize || System.nanoTime() - start > LONGEST_GATHERING_NANOS) {
                break;
            }
        }
        nextRoundSize = Math.min(2 * batches.size(), LARGEST_ROUND);
        return batches;
    }

    private void convert(List<Batch> batches) {
        taken = 0;
        converted = batches.size();
        if (batches.stream().mapToInt(Batch::count).sum() > Batch.CAPACITY) {
            workers.run(
                    Math.ceilDiv(converted, BATCHES_PER_TASK),
                    task -> convert(
                            batches, task * BATCHES_PER_TASK, Math.min((task + 1) * BATCHES_PER_TASK, batches.size())));
        } else if (converted > 0) {
            convert(batches, 0, converted);
        }
    }

    private void convert(List<Batch> batches, int from, int to) {
        // The batches of a result are flat and dense, so nothing has to be packed.
        var export = new BatchExport(output.fields(), MemoryReservation.unbudgeted());
        try (VectorSchemaRoot root = VectorSchemaRoot.create(export.schema(), allocator)) {
            for (int i = from; i < to; i++) {
                export.write(batches.get(i), root);
                round[i] = new VectorUnloader(root).getRecordBatch();
            }
        }
    }

    @Override
    public void close() {
        for (ArrowRecordBatch batch : round) {
            if (batch != null) {
                batch.close();
            }
        }
    }
}
