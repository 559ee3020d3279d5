package dev.sheaf.physical.window;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowComparator;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whole partitions, sorted and end to end. A <i>position</i> is a place in that order, and a row one in the buffer. */
final class Partitions {
    private final RowBuffer buffer;
    private final int[] order;
    private final List<SortColumn> orderBy;
    private final MemoryReservation memory;
    private final Runs partitions;
    private @Nullable Runs peers;

    Partitions(
            RowBuffer buffer,
            int[] order,
            List<SortColumn> partitionBy,
            List<SortColumn> orderBy,
            MemoryReservation memory) {
        this.buffer = buffer;
        this.order = order;
        this.orderBy = orderBy;
        this.memory = memory;
        this.partitions = new Runs(order, new RowComparator(buffer, partitionBy), null, memory);
    }

    RowBuffer buffer() {
        return buffer;
    }

    /** The row at each position. */
    int[] order() {
        return order;
    }

    List<SortColumn> orderBy() {
        return orderBy;
    }

    /** Lasts until these partitions are passed on. */
    MemoryReservation memory() {
        return memory;
    }

    int size() {
        return order.length;
    }

    Runs extents() {
        return partitions;
    }

    /** The groups of rows that tie within a partition. */
    Runs peers() {
        if (peers == null) {
            peers = orderBy.isEmpty()
                    ? partitions
                    : new Runs(order, new RowComparator(buffer, orderBy), partitions, memory);
        }
        return peers;
    }

    /** Whether every row's frame is its whole partition. */
    boolean isWhole(WindowFrame frame) {
        return isWhole(frame, orderBy);
    }

    static boolean isWhole(WindowFrame frame, List<SortColumn> orderBy) {
        return frame.isPrefix()
                && (frame.end() instanceof WindowFrame.Unbounded
                        || (frame.equals(WindowFrame.DEFAULT) && orderBy.isEmpty()));
    }

    Operand operand(WindowSpec call, int argument) {
        return operand(call.arguments().get(argument));
    }

    Operand operand(BoundExpr value) {
        return new Operand(Operand.sourceOf(value, buffer::column), order);
    }
}
