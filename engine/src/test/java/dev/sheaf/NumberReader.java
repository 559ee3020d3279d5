package dev.sheaf;

import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Rows of the BIGINT columns {@code id} and {@code twice}, or any of them. A negative id is an I/O error. */
final class NumberReader extends ArrowReader {
    /** More than the engine's batch. */
    private static final int BATCH_ROWS = 3000;

    private final List<String> columns;
    private final long[] ids;
    private final int batchRows;
    private int next;
    volatile boolean isClosed;

    NumberReader(BufferAllocator allocator, List<String> columns, LongStream ids) {
        this(allocator, columns, ids, BATCH_ROWS);
    }

    NumberReader(BufferAllocator allocator, List<String> columns, LongStream ids, int batchRows) {
        super(allocator);
        this.batchRows = batchRows;
        this.columns = columns;
        this.ids = ids.toArray();
    }

    static Schema schemaOf(List<String> columns) {
        return new Schema(columns.stream()
                .map(name -> Field.nullable(name, new ArrowType.Int(Long.SIZE, true)))
                .toList());
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        VectorSchemaRoot root = getVectorSchemaRoot();
        int count = Math.min(batchRows, ids.length - next);
        for (int row = 0; row < count; row++, next++) {
            if (ids[next] < 0) {
                throw new IOException("the line dropped");
            }
            for (FieldVector vector : root.getFieldVectors()) {
                ((BigIntVector) vector)
                        .setSafe(row, ids[next] * (vector.getName().equals("id") ? 1 : 2));
            }
        }
        root.setRowCount(count);
        return count > 0;
    }

    @Override
    protected Schema readSchema() {
        return schemaOf(columns);
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected void closeReadSource() {
        isClosed = true;
    }
}
