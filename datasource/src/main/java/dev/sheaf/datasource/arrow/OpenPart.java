package dev.sheaf.datasource.arrow;

import dev.sheaf.exec.arrow.ArrowRows;
import dev.sheaf.exec.arrow.ChargedAllocators;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import java.io.IOException;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * A part's reader, which is opened on first use, and its allocator. The part explains its own failures, but not those of
 * the operators downstream. For one thread at a time.
 */
final class OpenPart implements AutoCloseable {
    private final String table;
    private final ArrowPart part;
    private final BitSet wanted;
    private final MemoryReservation memory;
    private final BufferAllocator allocator;
    private @Nullable ArrowReader reader;
    private IntUnaryOperator columns = IntUnaryOperator.identity();

    interface Step<T> {
        T run() throws IOException;
    }

    OpenPart(String table, ArrowPart part, BitSet wanted, MemoryReservation owner) {
        this.table = table;
        this.part = part;
        this.wanted = (BitSet) wanted.clone();
        this.memory = owner.sibling();
        this.allocator = ChargedAllocators.create(memory);
    }

    /** The fields that its rows have. */
    BitSet fields() {
        return wanted;
    }

    /** The next record batch, which is valid until the next call, or null after the last. */
    @Nullable
    ArrowRows next() {
        Checkpoint.pass();
        ArrowReader open = reader != null ? reader : explained(this::open);
        return explained(open::loadNextBatch) ? explained(() -> rowsOf(open)) : null;
    }

    private ArrowReader open() throws IOException {
        ArrowReader opened = part.open(wanted, allocator);
        reader = opened;
        columns = part.columns(wanted);
        return opened;
    }

    private ArrowRows rowsOf(ArrowReader loaded) throws IOException {
        VectorSchemaRoot root = loaded.getVectorSchemaRoot();
        return new ArrowRows(
                root.getRowCount(),
                field -> {
                    int column = columns.applyAsInt(field);
                    return column < 0 ? null : root.getVector(column);
                },
                loaded);
    }

    <T> T explained(Step<T> step) {
        try {
            return step.run();
        } catch (IOException | RuntimeException e) {
            throw part.explain(table, e);
        }
    }

    /** The allocator fails to close if the part has leaked a buffer. */
    @Override
    public void close() {
        explained(() -> {
            try (memory;
                    allocator;
                    ArrowReader _ = reader) {
                return true;
            }
        });
    }
}
