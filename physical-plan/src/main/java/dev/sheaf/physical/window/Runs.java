package dev.sheaf.physical.window;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowComparator;
import org.jspecify.annotations.Nullable;

/** A division of sorted positions into runs of equal keys, which are numbered from zero. */
final class Runs {
    private final int[] runOf;
    private final int[] starts;

    /** If there are {@code outer} runs, none of these spans two of them. */
    Runs(int[] order, RowComparator keys, @Nullable Runs outer, MemoryReservation memory) {
        boolean[] begins = memory.booleans(order.length + 1);
        if (outer != null) {
            for (int start : outer.starts) {
                begins[start] = true;
            }
        }
        keys.markChanges(order, begins);
        begins[0] = false;
        runOf = memory.ints(order.length);
        int last = number(begins, runOf);
        starts = memory.ints(last + 2);
        findEnds(runOf, starts);
        memory.releaseArray(begins.length, 1);
    }

    private static int number(boolean[] begins, int[] runOf) {
        int run = 0;
        for (int position = 0; position < runOf.length; position++) {
            run += begins[position] ? 1 : 0;
            runOf[position] = run;
        }
        return run;
    }

    private static void findEnds(int[] runOf, int[] starts) {
        for (int position = 0; position < runOf.length; position++) {
            starts[runOf[position] + 1] = position + 1;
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
