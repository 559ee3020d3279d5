package dev.sheaf.logical.catalog;

import java.util.OptionalLong;

/** The values that a sequence gives, from {@code start} within {@code min} and {@code max}. Plain data. */
public record SequenceDefinition(long start, long increment, long min, long max, boolean cycles) {
    /** The value that follows {@code drawn} earlier ones, or empty if the sequence ends before it. */
    public OptionalLong valueAfter(long drawn) {
        // The distance between two longs fits in an unsigned one, as does the magnitude of Long.MIN_VALUE.
        long step = Math.abs(increment);
        long stepsToEnd = Long.divideUnsigned(increment > 0 ? max - start : start - min, step);
        if (Long.compareUnsigned(drawn, stepsToEnd) <= 0) {
            return OptionalLong.of(start + drawn * increment);
        }
        if (!cycles) {
            return OptionalLong.empty();
        }
        long steps = drawn - stepsToEnd - 1;
        long stepsPerCycle = Long.divideUnsigned(max - min, step);
        if (Long.compareUnsigned(steps, stepsPerCycle) > 0) {
            steps %= stepsPerCycle + 1;
        }
        return OptionalLong.of((increment > 0 ? min : max) + steps * increment);
    }
}
