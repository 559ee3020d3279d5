package dev.sheaf.physical.window;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowComparator;
import org.jspecify.annotations.Nullable;

/** A division of sorted positions into runs of equal keys, which are numbered from zero. */
final class Runs {
    private final int[] runOf;
    private int[] starts = {};

    /** If there are {@code outer} runs, none of these spans two of them. */
    Runs(int[] order, RowComparator keys, @Nullable Runs outer, MemoryReservation memory) {
        runOf = memory.ints(order.length);
        int count = 0;
        for (int position = 0; position < order.length; position++) {
            if (position == 0
                    || (outer != null && outer.start(position) == position)
                    || keys.compare(order[position - 1], order[position]) != 0) {
                starts = memory.grow(starts, count + 2L);
                starts[count++] = position;
                starts[count] = order.length;
            }
            runOf[position] = count - 1;
        }
    }

    int number(int position) {
        return runOf[position];
    }

    /** The first position of a run. One past the last run, that is the number of positions. */
    int startOfRun(int number) {
        return starts[number];
    }

    int start(int position) {
        return starts[runOf[position]];
    }

    /** Exclusive. */
    int end(int position) {
        return starts[runOf[position] + 1];
    }
}
