package dev.sheaf.physical.window;

import java.util.function.IntPredicate;

/**
 * Some of the positions, numbered from zero, such as those that IGNORE NULLS leaves. Counting them in a range and
 * finding the nth take constant time.
 */
final class Candidates {
    private static final Candidates ALL = new Candidates(new int[0], new int[0]);

    /** Empty if every position is a candidate. */
    private final int[] countBefore;

    private final int[] positions;

    private Candidates(int[] countBefore, int[] positions) {
        this.countBefore = countBefore;
        this.positions = positions;
    }

    static Candidates of(Operand values, boolean ignoresNulls, Partitions input) {
        return ignoresNulls ? where(position -> !values.isNull(position), input) : ALL;
    }

    static Candidates where(IntPredicate test, Partitions input) {
        int[] countBefore = input.memory().ints(input.size() + 1);
        int[] positions = input.memory().ints(input.size());
        int count = 0;
        for (int position = 0; position < input.size(); position++) {
            positions[count] = position;
            count += test.test(position) ? 1 : 0;
            countBefore[position + 1] = count;
        }
        return new Candidates(countBefore, positions);
    }

    /** The number of the first candidate at or after {@code position}. */
    int before(int position) {
        return countBefore.length == 0 ? position : countBefore[position];
    }

    int position(int number) {
        return countBefore.length == 0 ? number : positions[number];
    }
}
