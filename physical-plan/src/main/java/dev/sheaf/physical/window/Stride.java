package dev.sheaf.physical.window;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.TextQuota;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/**
 * How many rows to compute at a time, so that the results stay within the {@link TextQuota}. Every row may get a copy
 * of the longest argument, and a list of a frame's values can be longer still, which shows only as the results come.
 */
final class Stride {
    private static final int FIRST_ROWS_OF_TEXT = 16;

    private final long quota;
    private final int mostRows;
    private int rows;

    /** @param longest from {@link #longestArgument} */
    Stride(List<WindowSpec> calls, int longest, MemoryReservation memory) {
        quota = TextQuota.bytesPerBatch(memory);
        mostRows = rowsOf(longest, memory);
        rows = calls.stream().anyMatch(call -> call.type().isBytes())
                ? Math.min(FIRST_ROWS_OF_TEXT, mostRows)
                : mostRows;
    }

    /** No string among the arguments in {@code rows} is longer. */
    static int longestArgument(List<WindowSpec> calls, RowBuffer rows) {
        int longest = 0;
        for (WindowSpec call : calls) {
            for (BoundExpr argument : call.arguments()) {
                if (argument.type().isBytes()) {
                    longest = Math.max(
                            longest,
                            Operand.sourceOf(argument, rows::column).base().lengthBound());
                }
            }
        }
        return longest;
    }

    /** How many strings of {@code length} bytes make a batch. */
    static int rowsOf(int length, MemoryReservation memory) {
        return Math.clamp(TextQuota.bytesPerBatch(memory) / Math.max(length, 1), 1, Batch.CAPACITY);
    }

    int rows() {
        return rows;
    }

    /** Learns from the results of the last rows, which are {@code columns} from {@code first}. */
    void adjust(Vector[] columns, int first) {
        long bytes = 1;
        for (int i = first; i < columns.length; i++) {
            bytes += columns[i].base().usedBytes();
        }
        rows = Math.clamp(rows * quota / bytes, 1, Math.min(2 * rows, mostRows));
    }
}
