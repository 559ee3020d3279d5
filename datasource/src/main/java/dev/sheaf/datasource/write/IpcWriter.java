package dev.sheaf.datasource.write;

import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.StreamOutput;
import dev.sheaf.exec.arrow.ArrowColumns;
import dev.sheaf.exec.arrow.ChargedAllocators;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes an uncompressed Arrow IPC file, or a stream if the name ends in {@code .arrows}. */
public final class IpcWriter extends StreamOutput {
    private final List<DataType> types;
    private final MemoryReservation memory;
    private final BufferAllocator allocator;
    private final VectorSchemaRoot root;
    private final ArrowWriter writer;

    private IpcWriter(Path target, List<Field> fields, Schema schema, MemoryReservation owner) {
        super(target, Compression.NONE);
        types = fields.stream().map(Field::type).toList();
        memory = owner.sibling();
        allocator = ChargedAllocators.create(memory);
        root = VectorSchemaRoot.create(schema, allocator);
        WritableByteChannel channel = Channels.newChannel(out());
        writer = target.toString().endsWith(".arrows")
                ? new ArrowStreamWriter(root, null, channel)
                : new ArrowFileWriter(root, null, channel);
    }

    public static BatchWriter create(
            Path target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        ReadOptions.ofWriter("Arrow", options, List.of());
        var schema = new Schema(fields.stream().map(ArrowColumns::field).toList());
        return new IpcWriter(target, fields, schema, memory);
    }

    @Override
    protected void writeRows(Batch batch) throws IOException {
        try (MemoryReservation scratch = memory.child()) {
            Batch compact = RowBuffer.copyOf(batch, types, scratch);
            root.clear();
            for (int column = 0; column < types.size(); column++) {
                ArrowColumns.fill(root.getVector(column), compact.column(column).base(), compact.count());
            }
            root.setRowCount(compact.count());
            writer.writeBatch();
        }
    }

    @Override
    protected void writeEnd() throws IOException {
        writer.end();
    }

    @Override
    public void close() {
        try (memory;
                allocator;
                root) {
            super.close();
        }
    }
}
