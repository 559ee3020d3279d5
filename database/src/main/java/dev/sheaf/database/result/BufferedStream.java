package dev.sheaf.database.result;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.runtime.ResultStream;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Rows that are all there already. */
public final class BufferedStream implements ResultStream {
    private final Queue<Batch> batches = new ConcurrentLinkedQueue<>();
    private final MemoryReservation memory;
    private volatile @Nullable SheafException cancellation;

    /** No rows. */
    BufferedStream() {
        this(MemoryReservation.unbudgeted());
    }

    /** Takes over {@code memory}, to hold the rows that are added. */
    public BufferedStream(MemoryReservation memory) {
        this.memory = memory;
    }

    /** Reads {@code source} to its end, and takes over {@code memory} to hold the rows. */
    public static BufferedStream drain(QueryOutput source, MemoryReservation memory) {
        var buffer = new BufferedStream(memory);
        try {
            List<DataType> types = source.fields().stream().map(Field::type).toList();
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                buffer.add(batch, types);
            }
            return buffer;
        } catch (RuntimeException e) {
            buffer.close();
            throw e;
        }
    }

    /** Copies a batch that is not empty. */
    public void add(Batch batch, List<DataType> types) {
        batches.add(RowBuffer.copyOf(batch, types, memory));
    }

    /** One VARCHAR column, with a row for each line of {@code text}. */
    public static BufferedStream ofLines(String text) {
        var buffer = new BufferedStream();
        for (String line : text.lines().toList()) {
            var row = new Batch(new Vector[] {new ConstantVector(Scalar.ofText(line))}, Selection.first(1));
            buffer.batches.add(RowBuffer.copyOf(row, List.of(DataType.VARCHAR), buffer.memory));
        }
        return buffer;
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = batches.poll();
        SheafException reason = cancellation;
        if (reason != null) {
            throw reason;
        }
        return batch;
    }

    @Override
    public boolean isFinished() {
        return true;
    }

    @Override
    public void cancel(SheafException reason) {
        cancellation = reason;
        close();
    }

    @Override
    public void close() {
        batches.clear();
        memory.close();
    }
}
