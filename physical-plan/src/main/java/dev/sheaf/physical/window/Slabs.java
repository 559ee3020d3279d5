package dev.sheaf.physical.window;

import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.TextQuota;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.spill.RunWriter;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Computes any call over a {@link LargePartition} with the in-memory columns, on one slab of consecutive rows after
 * another. A slab is taken for a whole partition, which is right for the rows whose frames touch neither of its cut ends.
 * So slabs overlap, and the widest frame must fit in memory. A call that may look at any row needs them all.
 */
final class Slabs {
    private final WindowSpec call;
    private final LargePartition partition;
    private final List<DataType> types;
    private final Supplier<@Nullable Batch> reader;
    private MemoryReservation memory;
    private RowBuffer slab;

    /** How many of the slab's rows have their results. */
    private int done;

    private boolean isLast;

    Slabs(WindowSpec call, LargePartition partition) {
        this.call = call;
        this.partition = partition;
        this.types = partition.window().input().types();
        this.reader = partition.read(partition.rows());
        this.memory = partition.memory().sibling();
        this.slab = new RowBuffer(types, 0, memory);
    }

    void writeTo(RunWriter results) {
        try {
            while (!isLast) {
                // At least as many new rows as old ones, so that copying and indexing the overlap again is at most half
                // the work.
                load(hasBoundedFrames() ? Math.max(2L * slab.size(), 1) : Long.MAX_VALUE);
                dropFirst(compute(results));
            }
        } finally {
            memory.close();
        }
    }

    private boolean hasBoundedFrames() {
        return call.function().readsFrame()
                && !(call.frame().start() instanceof WindowFrame.Unbounded)
                && !WindowFrame.countsMonths(call.frame().start())
                && !(call.frame().end() instanceof WindowFrame.Unbounded);
    }

    private void load(long rows) {
        while (!isLast && (slab.size() < rows || isSmall())) {
            Batch batch = reader.get();
            isLast = batch == null;
            if (batch != null) {
                slab.append(batch.columns(), batch.rows());
            }
        }
    }

    private boolean isSmall() {
        return slab.size() < Batch.CAPACITY && memory.held() < TextQuota.bytesPerBatch(memory);
    }

    /** Writes the results that this slab settles, and returns how many of its rows later ones do not need. */
    private int compute(RunWriter results) {
        try (MemoryReservation scratch = memory.sibling()) {
            var rows = new Partitions(
                    slab,
                    RowSorter.unsorted(slab),
                    List.of(),
                    partition.window().orderBy(),
                    scratch);
            Extent extent = isLast ? new Extent(slab.size(), slab.size()) : measure(rows);
            WindowColumn column = WindowColumn.of(call, rows);
            var stride = new Stride(List.of(call), Stride.longestArgument(List.of(call), slab), scratch);
            while (done < extent.settled()) {
                Checkpoint.pass();
                int count = Math.min(stride.rows(), extent.settled() - done);
                Vector[] values = {column.compute(done, count)};
                results.append(values, Selection.first(count));
                stride.adjust(values, 0);
                done += count;
            }
            return extent.unneeded();
        }
    }

    /** Of the slab's rows, the first {@code settled} have frames that end within it, and no later row reads the first {@code unneeded}. */
    private record Extent(int settled, int unneeded) {}

    private Extent measure(Partitions rows) {
        var frames = new Frames(call.frame(), rows);
        int lastStart = 0;
        for (int first = 0; first < rows.size(); first += Batch.CAPACITY) {
            int count = Math.min(Batch.CAPACITY, rows.size() - first);
            frames.locate(first, count);
            for (int row = 0; row < count; row++) {
                if (frames.to(frames.pieces() - 1, row) == rows.size() || first + row == rows.size() - 1) {
                    return new Extent(first + row, withMargin(lastStart));
                }
                lastStart = Math.min(frames.from(0, row), first + row);
            }
        }
        return new Extent(0, 0);
    }

    /** The earliest row at which a later frame can start, if one starts at {@code start}. */
    private int withMargin(int start) {
        long margin = WindowFrame.disorder(call.frame().start());
        if (margin == 0 || start == 0) {
            return start;
        }
        var instants = (FixedVector)
                slab.column(partition.window().orderBy().getFirst().index());
        double before = (double) instants.values()[start - 1];
        int earliest = start;
        while (earliest > 0
                && !instants.isNull(earliest - 1)
                && Math.abs((double) instants.values()[earliest - 1] - before) <= (double) margin) {
            earliest--;
        }
        return earliest;
    }

    private void dropFirst(int count) {
        if (count == 0) {
            return;
        }
        MemoryReservation earlierMemory = memory;
        RowBuffer earlier = slab;
        memory = earlierMemory.sibling();
        try (earlierMemory) {
            slab = new RowBuffer(types, 0, memory);
            earlier.forEachSlice(count, earlier.size(), (_, columns, rows) -> slab.append(columns, rows));
        }
        done -= count;
    }
}
