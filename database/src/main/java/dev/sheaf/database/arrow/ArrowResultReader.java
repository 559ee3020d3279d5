package dev.sheaf.database.arrow;

import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.datasource.arrow.ArrowColumns;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Streams a query's batches through one {@link VectorSchemaRoot}. Closing either it or the query closes both. */
public final class ArrowResultReader extends ArrowReader {
    private final QueryOutput output;
    private final List<Field> fields;

    private ArrowResultReader(QueryOutput output, BufferAllocator allocator) {
        super(allocator);
        this.output = output;
        this.fields = output.fields();
    }

    public static ArrowReader open(QueryOutput output, BufferAllocator allocator) {
        var reader = new ArrowResultReader(output, allocator);
        output.whenClosed(reader::freeVectors);
        return reader;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        return load(output.next());
    }

    /** Locked against {@link #freeVectors}, which another thread may call. Waiting for the batch must not be. */
    private synchronized boolean load(@Nullable Batch batch) throws IOException {
        output.checkLive();
        VectorSchemaRoot root = getVectorSchemaRoot();
        // Fresh buffers each time: the application may have unloaded or transferred the last ones.
        root.clear();
        if (batch == null) {
            return false;
        }
        for (int column = 0; column < fields.size(); column++) {
            ArrowColumns.fill(root.getVector(column), batch.column(column).base(), batch.count());
        }
        root.setRowCount(batch.count());
        return true;
    }

    private synchronized void freeVectors() {
        try {
            close(false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected Schema readSchema() {
        return new Schema(fields.stream().map(ArrowColumns::field).toList());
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
