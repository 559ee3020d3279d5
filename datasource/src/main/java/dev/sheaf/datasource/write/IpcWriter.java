package dev.sheaf.datasource.write;

import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.StreamOutput;
import dev.sheaf.exec.arrow.BatchExport;
import dev.sheaf.exec.arrow.ChargedAllocators;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.storage.FileOutput;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;

/** Writes an uncompressed Arrow IPC file, or a stream if the name ends in {@code .arrows}. */
public final class IpcWriter extends StreamOutput {
    private final BatchExport export;
    private final MemoryReservation memory;
    private final BufferAllocator allocator;
    private final VectorSchemaRoot root;
    private final ArrowWriter writer;

    private IpcWriter(FileOutput target, List<Field> fields, MemoryReservation owner) {
        super(target, Compression.NONE);
        memory = owner.sibling();
        export = new BatchExport(fields, memory);
        allocator = ChargedAllocators.create(memory);
        root = VectorSchemaRoot.create(export.schema(), allocator);
        WritableByteChannel channel = Channels.newChannel(out());
        writer = target.location().endsWith(".arrows")
                ? new ArrowStreamWriter(root, null, channel)
                : new ArrowFileWriter(root, null, channel);
    }

    public static BatchWriter create(
            FileOutput target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        ReadOptions.ofWriter("Arrow", options, List.of());
        return new IpcWriter(target, fields, memory);
    }

    @Override
    protected void writeRows(Batch batch) throws IOException {
        export.write(batch, root);
        writer.writeBatch();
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
