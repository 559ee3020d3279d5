package dev.sheaf.physical.window;

import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.function.WindowFrame.Exclusion;
import dev.sheaf.exec.vector.Batch;

/**
 * The frames of a batch of rows, as ranges of positions with an exclusive end. A frame is one piece, or with an
 * exclusion three, in order: the rows before the excluded ones, the row itself if only its ties are excluded, and the
 * rows after. Any piece may be empty.
 */
final class Frames {
    private final Exclusion exclusion;
    private final Partitions input;
    private final FrameEdge start;
    private final FrameEdge end;
    private final int[][] from;
    private final int[][] to;

    Frames(WindowFrame frame, Partitions input) {
        this.exclusion = frame.exclusion();
        this.input = input;
        this.start = FrameEdge.of(frame.unit(), frame.start(), false, input);
        this.end = FrameEdge.of(frame.unit(), frame.end(), true, input);
        int pieces = exclusion == Exclusion.NO_OTHERS ? 1 : 3;
        this.from = new int[pieces][Batch.CAPACITY];
        this.to = new int[pieces][Batch.CAPACITY];
    }

    int pieces() {
        return from.length;
    }

    int from(int piece, int row) {
        return from[piece][row];
    }

    int to(int piece, int row) {
        return to[piece][row];
    }

    /** Moves on to the batch of {@code count} positions from {@code first}. */
    void locate(int first, int count) {
        start.locate(first, count, from[0]);
        end.locate(first, count, to[0]);
        for (int row = 0; row < count; row++) {
            to[0][row] = Math.max(from[0][row], to[0][row]);
        }
        if (exclusion != Exclusion.NO_OTHERS) {
            for (int row = 0; row < count; row++) {
                exclude(row, first + row);
            }
        }
    }

    private void exclude(int row, int position) {
        int first = from[0][row];
        int limit = to[0][row];
        boolean alone = exclusion == Exclusion.CURRENT_ROW;
        to[0][row] = Math.clamp(alone ? position : input.peers().start(position), first, limit);
        from[1][row] = Math.clamp(position, first, limit);
        to[1][row] = Math.clamp(exclusion == Exclusion.TIES ? position + 1 : position, first, limit);
        from[2][row] = Math.clamp(alone ? position + 1 : input.peers().end(position), first, limit);
        to[2][row] = limit;
    }
}
