package dev.sheaf.physical.window;

import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowComparator;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.overflow.Overflow;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.sort.Arrangement;
import dev.sheaf.physical.sort.RunMerger;
import dev.sheaf.physical.sort.SortedRows;
import java.util.Arrays;
import java.util.List;

/** One worker's way to compute a window's calls over sorted rows, and to pass the rows on with the results. */
final class WindowEmitter implements SortedRows.Emitter {
    private final WindowExec window;
    private final Overflow overflow;
    private final BatchConsumer output;

    /** Whether a morsel goes on with the partition of the one before. */
    private final boolean continuesPartition;

    WindowEmitter(WindowExec window, Overflow overflow, BatchConsumer output) {
        this.window = window;
        this.overflow = overflow;
        this.output = output;
        this.continuesPartition = window.arrangement() instanceof Arrangement.Counted;
    }

    /** Takes whole partitions. */
    @Override
    public boolean emit(RowBuffer rows, int[] order) {
        return emitAfter(0, rows, order);
    }

    @Override
    public boolean emitAfter(long rowsBefore, RowBuffer rows, int[] order) {
        try (MemoryReservation memory = overflow.newAccount()) {
            return emit(
                    new Partitions(rows, order, window.partitionBy(), window.orderBy(), memory),
                    continuesPartition ? rowsBefore : 0);
        }
    }

    private boolean emit(Partitions partitions, long earlierRows) {
        List<WindowColumn> results = window.calls().stream()
                .map(call -> earlierRows == 0
                        ? WindowColumn.of(call, partitions)
                        : new RankColumn((Ranking) call.function(), partitions, earlierRows))
                .toList();
        int width = partitions.buffer().width();
        var rows = new int[Batch.CAPACITY];
        Vector[] columns = Arrays.copyOf(partitions.buffer().view(rows), width + results.size());
        int longest = Stride.longestArgument(window.calls(), partitions.buffer());
        var stride = new Stride(window.calls(), longest, partitions.memory());
        for (int first = 0, count; first < partitions.size(); first += count) {
            count = Math.min(stride.rows(), partitions.size() - first);
            System.arraycopy(partitions.order(), first, rows, 0, count);
            for (int i = 0; i < results.size(); i++) {
                columns[width + i] = results.get(i).compute(first, count);
            }
            stride.adjust(columns, width);
            if (!output.push(new Batch(columns, Selection.first(count)))) {
                return false;
            }
        }
        return true;
    }

    /** A piece ends one partition, holds some whole, and begins another; or it lies within one. */
    @Override
    public boolean emitMerged(RunMerger pieces) {
        try (MemoryReservation memory = overflow.newAccount()) {
            var open = new OpenPartition(window, overflow, memory);
            while (pieces.advance()) {
                RowBuffer rows = pieces.rows();
                int[] order = pieces.order();
                int firstNew = open.extend(rows, order);
                if (firstNew == order.length) {
                    continue;
                }
                var partitionKeys = new RowComparator(rows, window.partitionBy());
                int lastStart = RowComparator.firstWhere(
                        firstNew, order.length, at -> partitionKeys.compare(order[at], order[order.length - 1]) == 0);
                if (!open.finish(this, output)
                        || (firstNew < lastStart && !emit(rows, Arrays.copyOfRange(order, firstNew, lastStart)))) {
                    return false;
                }
                open.extend(rows, Arrays.copyOfRange(order, lastStart, order.length));
            }
            return open.finish(this, output);
        }
    }
}
