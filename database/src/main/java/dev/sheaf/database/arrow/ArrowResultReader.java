package dev.sheaf.database.arrow;

import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.exec.arrow.BatchExport;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Streams a query's batches through one {@link VectorSchemaRoot}. Closing either it or the query closes both. If it
 * becomes unreachable, the query stops, but the last batch stays, since the application may still hold its vectors.
 */
public final class ArrowResultReader extends ArrowReader {
    private final QueryOutput output;
    private final BatchExport export;

    private ArrowResultReader(QueryOutput output, BufferAllocator allocator) {
        super(allocator);
        this.output = output;
        // The batches of a result are flat and dense, so nothing has to be packed.
        this.export = new BatchExport(output.fields(), MemoryReservation.unbudgeted());
    }

    public static ArrowReader open(QueryOutput output, BufferAllocator allocator) {
        var reader = new ArrowResultReader(output, allocator);
        try {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            output.whenClosed(() -> free(root));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return reader;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        Batch batch = output.next();
        VectorSchemaRoot root = getVectorSchemaRoot();
        // Another thread may free the vectors. It must not have to wait for the batch.
        synchronized (root) {
            return load(batch, root);
        }
    }

    private boolean load(@Nullable Batch batch, VectorSchemaRoot root) {
        output.checkLive();
        if (batch == null) {
            root.clear();
            return false;
        }
        export.write(batch, root);
        return true;
    }

    private static void free(VectorSchemaRoot root) {
        synchronized (root) {
            root.close();
        }
    }

    @Override
    protected Schema readSchema() {
        return export.schema();
    }

    /** Nothing is read from a byte stream. */
    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected void closeReadSource() {
        output.close();
    }
}
