package dev.sheaf.physical.window;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;

/**
 * {@code mode} over frames that never move backwards. Rows enter and leave the counts as the frame's edges pass them, and a tournament
 * among the values keeps the winner: the most frequent, and of several such the one that comes first in the frame.
 */
final class ModeColumn implements WindowColumn {
    private static final long ONE_ROW = 1L << Integer.SIZE;

    private final Frames frames;
    private final Operand argument;
    private final ValueNumbers values;
    private final int[] next;
    private final Gather winners;
    private final FlatVector results;

    /**
     * Node {@code n} is the greater of nodes {@code 2n} and {@code 2n + 1}, and the second half has a leaf for each value.
     * A leaf's high word is the value's count, and its low word the complement of its first position in the frame.
     */
    private final long[] scores;

    // The positions that are counted.
    private int from;
    private int to;

    ModeColumn(WindowSpec call, Partitions input) {
        frames = new Frames(call.frame(), input);
        argument = input.operand(call, 0);
        values = new ValueNumbers(new AggregatedRows(call, input), call, input, input.memory());
        next = values.nextOccurrences(input.memory());
        winners = new Gather(argument, input);
        results = FlatVector.allocate(call.type(), Batch.CAPACITY, input.memory());
        scores = input.memory().longs(Math.multiplyExact(2, values.count()));
    }

    @Override
    public Vector compute(int first, int count) {
        frames.locate(first, count);
        results.reset();
        for (int row = 0; row < count; row++) {
            moveTo(frames.from(0, row), frames.to(0, row));
            if (scores[1] < ONE_ROW) {
                results.setNull(row);
            } else {
                winners.add(row, ~(int) scores[1]);
            }
        }
        winners.flushTo(results);
        return results;
    }

    private void moveTo(int start, int end) {
        for (; to < end; to++) {
            if (counts(to)) {
                long score = scores[leafOf(to)];
                update(leafOf(to), score < ONE_ROW ? scoreOf(1, to) : score + ONE_ROW);
            }
        }
        for (; from < start; from++) {
            if (counts(from)) {
                update(leafOf(from), scoreOf(scores[leafOf(from)] / ONE_ROW - 1, next[from]));
            }
        }
    }

    private boolean counts(int position) {
        Checkpoint.at(position);
        return values.at(position) != ValueNumbers.NONE && !argument.isNull(position);
    }

    private int leafOf(int position) {
        return values.count() + values.at(position);
    }

    private static long scoreOf(long count, int firstPosition) {
        return count * ONE_ROW + Integer.toUnsignedLong(~firstPosition);
    }

    private void update(int leaf, long score) {
        scores[leaf] = score;
        for (int node = leaf >> 1; node > 0; node >>= 1) {
            scores[node] = Math.max(scores[2 * node], scores[2 * node + 1]);
        }
    }
}
