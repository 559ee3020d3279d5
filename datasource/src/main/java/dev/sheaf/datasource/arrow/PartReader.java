package dev.sheaf.datasource.arrow;

import dev.sheaf.exec.arrow.ChargedAllocators;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanOutput;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Emits the rows of one part. The part explains its own failures, but not those of the operators downstream. */
record PartReader(String table, List<Field> fields, ArrowPart part, BitSet wanted) {
    void read(ScanOutput output, MemoryReservation memory) {
        BufferAllocator allocator = ChargedAllocators.create(memory);
        try (Closeable _ = closing(allocator::close)) {
            ArrowReader reader = explained(() -> part.open(wanted, allocator));
            try (Closeable _ = closing(reader::close)) {
                emit(reader, output, memory);
            }
        } catch (IOException e) {
            throw part.explain(table, e);
        }
    }

    /** An allocator fails to close if the part has leaked a buffer. */
    private Closeable closing(Closeable resource) {
        return () -> explained(() -> {
            resource.close();
            return true;
        });
    }

    private void emit(ArrowReader reader, ScanOutput output, MemoryReservation memory) throws IOException {
        IntUnaryOperator columns = part.columns(wanted);
        boolean wantsMore = true;
        while (wantsMore && explained(reader::loadNextBatch)) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            wantsMore = ArrowBatches.offer(
                    fields,
                    field -> vector(root, columns.applyAsInt(field)),
                    root.getRowCount(),
                    reader,
                    memory,
                    batch -> output.emit(explaining(batch)));
        }
    }

    private static @Nullable FieldVector vector(VectorSchemaRoot root, int column) {
        return column < 0 ? null : root.getVector(column);
    }

    private LazyBatch explaining(LazyBatch batch) {
        return new LazyBatch() {
            @Override
            public int size() {
                return batch.size();
            }

            @Override
            public Vector decode(int field, Selection rows) {
                return explained(() -> batch.decode(field, rows));
            }
        };
    }

    private <T> T explained(Step<T> step) {
        try {
            return step.run();
        } catch (IOException | RuntimeException e) {
            throw part.explain(table, e);
        }
    }

    private interface Step<T> {
        T run() throws IOException;
    }
}
