package dev.sheaf.physical.window;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowComparator;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.overflow.Overflow;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.spill.RunWriter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The partition whose sorted rows a window that spilled is in the middle of. It keeps them in memory while they fit, and
 * after that writes them out again, as a {@link LargePartition}.
 */
final class OpenPartition {
    private static final List<DataType> PEER_END = List.of(DataType.BIGINT);

    private final WindowExec window;
    private final List<DataType> types;
    private final Overflow overflow;
    private final MemoryReservation memory;
    private final RowBuffer lastRow;
    private final FixedVector ends;
    private RowBuffer rows;
    private @Nullable Writers writers;
    private long rowsWritten;
    private int longestArgument;

    private record Writers(RunWriter rows, RunWriter peerEnds) {}

    OpenPartition(WindowExec window, Overflow overflow, MemoryReservation account) {
        this.window = window;
        this.types = window.input().types();
        this.overflow = overflow;
        this.memory = account.child();
        this.lastRow = new RowBuffer(types, 1, account);
        this.ends = new FixedVector(Batch.CAPACITY, account);
        this.rows = new RowBuffer(types, 0, memory);
    }

    /** Takes as many of the next sorted rows as belong to it, and returns their number. If it has none, the first does. */
    int extend(RowBuffer piece, int[] order) {
        if (lastRow.size() == 0) {
            remember(piece, order[0]);
        }
        var keys = new RowComparator(piece::column, lastRow::column, window.partitionBy());
        int count = RowComparator.firstWhere(0, order.length, at -> keys.compare(order[at], 0) != 0);
        if (writers != null) {
            write(piece, order, count, writers);
            return count;
        }
        rows.append(piece, Arrays.copyOf(order, count));
        if (!memory.expect(memory.held() + (long) window.bytesPerRow() * rows.size())) {
            writers = new Writers(overflow.newRun(types), overflow.newRun(PEER_END));
            write(rows, inOrder(), rows.size(), writers);
            freeRows();
        }
        return count;
    }

    private void remember(RowBuffer source, int row) {
        lastRow.clear();
        lastRow.append(source.view(new int[] {row}), Selection.first(1));
    }

    private int[] inOrder() {
        return RowSorter.unsorted(rows);
    }

    private void freeRows() {
        memory.close();
        rows = new RowBuffer(types, 0, memory);
    }

    /** Before the first rows are written, the last row is the partition's first. */
    private void write(RowBuffer source, int[] order, int count, Writers target) {
        var withEarlier = new RowComparator(source::column, lastRow::column, window.orderBy());
        var within = new RowComparator(source, window.orderBy());
        for (int first = 0; first < count; first += Batch.CAPACITY) {
            Checkpoint.pass();
            int end = Math.min(first + Batch.CAPACITY, count);
            int groups = 0;
            for (int at = first; at < end; at++) {
                int side = at == 0 ? withEarlier.compare(order[0], 0) : within.compare(order[at], order[at - 1]);
                ends.values()[groups] = rowsWritten + at;
                groups += side == 0 ? 0 : 1;
            }
            target.peerEnds().append(new Vector[] {ends}, Selection.first(groups));
            target.rows().append(source.view(Arrays.copyOfRange(order, first, end)), Selection.first(end - first));
        }
        rowsWritten += count;
        longestArgument = Math.max(longestArgument, Stride.longestArgument(window.calls(), source));
        if (count > 0) {
            remember(source, order[count - 1]);
        }
    }

    /** Passes its rows on with their results, and becomes empty. Returns false if no more rows are wanted. */
    boolean finish(WindowEmitter inMemory, BatchConsumer output) {
        lastRow.clear();
        Writers written = writers;
        if (written == null) {
            memory.expect(0);
            boolean wantsMore = rows.size() == 0 || inMemory.emit(rows, inOrder());
            freeRows();
            return wantsMore;
        }
        ends.values()[0] = rowsWritten;
        written.peerEnds().append(new Vector[] {ends}, Selection.first(1));
        writers = null;
        rowsWritten = 0;
        try (var partition = new LargePartition(
                window, written.rows().finish(), written.peerEnds().finish(), overflow)) {
            return partition.emit(new Stride(window.calls(), longestArgument, memory), output);
        }
    }
}
