package dev.sheaf.streams;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** A dense batch that owns its data, with the span of its times. Scans can still read it after it is released. */
record TimedBatch(Batch batch, TimeSpan span, MemoryReservation memory) {
    /** Copies {@code parts}, which together fit one batch, and charges them to a sibling of {@code account}. */
    static TimedBatch copyOf(List<Batch> parts, Layout layout, MemoryReservation account) {
        MemoryReservation memory = account.sibling();
        try {
            var buffer = new RowBuffer(
                    layout.types(), parts.stream().mapToInt(Batch::count).sum(), memory);
            parts.forEach(part -> buffer.append(part.columns(), part.rows()));
            var columns = new Vector[buffer.width()];
            Arrays.setAll(columns, buffer::column);
            Selection rows = Selection.first(buffer.size());
            return new TimedBatch(new Batch(columns, rows), TimeSpan.of(columns[layout.timeField()], rows), memory);
        } catch (RuntimeException e) {
            memory.close();
            throw e;
        }
    }

    TimedBatch widenedTo(Layout layout) {
        return new TimedBatch(layout.widen(batch), span, memory);
    }

    int count() {
        return batch.count();
    }

    void release() {
        memory.close();
    }
}
