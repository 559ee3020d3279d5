package dev.sheaf.exec.regex;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.Arrays;

/**
 * Runs a program along all its ways at once, a character at a time, as in Pike's machine. A thread is the index of its
 * next instruction, and threads are kept in order of preference. Of two that meet at an instruction only the first goes
 * on, so a character costs at most one pass over the program.
 *
 * <p>A thread carries the bounds of one group, with the start in the high half of a {@code long}.
 */
final class Threads {
    static final int END_OF_TEXT = -1;

    private static final long NO_BOUNDS = -1;
    private static final int NO_GROUP = -1;
    private static final int STEPS_PER_CHECKPOINT = 1 << 17;

    private final Program program;

    /** A stack of the ways that the current round has yet to follow, with the best on top. */
    private final int[] pending;

    private final long[] pendingBounds;
    private final int[] threads;
    private final long[] threadBounds;

    /** For each instruction, the last round that passed it, and the last that left a thread at it. */
    private final long[] passedIn;

    private final long[] reachedIn;
    private int pendingCount;
    private int count;
    private long round;
    private int steps;
    private int group = NO_GROUP;
    private int place;
    private long acceptedBounds;

    Threads(Program program, MemoryReservation memory) {
        this.program = program;
        pending = memory.ints(2 * program.size());
        pendingBounds = memory.longs(2 * program.size());
        threads = memory.ints(program.size());
        threadBounds = memory.longs(program.size());
        passedIn = memory.longs(program.size());
        reachedIn = memory.longs(program.size());
    }

    void set(int... instructions) {
        count = instructions.length;
        System.arraycopy(instructions, 0, threads, 0, count);
    }

    int[] toArray() {
        return Arrays.copyOf(threads, count);
    }

    /** Writes the two slots of a group, for the match from {@code start} to {@code end}. */
    void capture(Subject text, int start, int end, int number, int[] slots) {
        set(program.entry());
        threadBounds[0] = NO_BOUNDS;
        group = number;
        for (place = start; place < end; place = text.next(place)) {
            advance(text.before(place), text.after(place), text.characterAt(place), false);
        }
        advance(text.before(end), text.after(end), END_OF_TEXT, true);
        slots[2 * number] = (int) (acceptedBounds >> Integer.SIZE);
        slots[2 * number + 1] = (int) acceptedBounds;
    }

    /**
     * Moves the threads past a character, and returns whether a match ends before it.
     *
     * @param dropsWorse whether a match ends the threads that are less preferred than its own
     */
    boolean advance(Neighbor before, Neighbor after, int character, boolean dropsWorse) {
        round++;
        pendingCount = 0;
        while (count > 0) {
            count--;
            follow(threads[count], threadBounds[count]);
        }
        boolean accepts = false;
        while (pendingCount > 0 && !(accepts && dropsWorse)) {
            int index = pending[--pendingCount];
            if (passedIn[index] != round) {
                passedIn[index] = round;
                accepts |= execute(index, pendingBounds[pendingCount], before, after, character);
            }
            if (++steps % STEPS_PER_CHECKPOINT == 0) {
                Checkpoint.pass();
            }
        }
        return accepts;
    }

    private boolean execute(int index, long bounds, Neighbor before, Neighbor after, int character) {
        switch (program.get(index)) {
            case Instruction.Consume(CharSet characters, int next) -> keepIf(characters, character, next, bounds);
            case Instruction.Run(CharSet characters, int next) -> {
                keepIf(characters, character, index, bounds);
                follow(next, bounds);
            }
            case Instruction.Split(int preferred, int other) -> {
                follow(other, bounds);
                follow(preferred, bounds);
            }
            case Instruction.Check(Assertion assertion, int next) -> {
                if (assertion.holds(before, after)) {
                    follow(next, bounds);
                }
            }
            case Instruction.Save(int slot, int next) -> follow(next, slot / 2 == group ? save(slot, bounds) : bounds);
            case Instruction.Accept _ -> {
                acceptedBounds = bounds;
                return true;
            }
        }
        return false;
    }

    private long save(int slot, long bounds) {
        return (slot % 2 == 0 ? place : bounds >> Integer.SIZE) << Integer.SIZE | place;
    }

    private void follow(int index, long bounds) {
        pending[pendingCount] = index;
        pendingBounds[pendingCount++] = bounds;
    }

    private void keepIf(CharSet characters, int character, int index, long bounds) {
        if (character != END_OF_TEXT && reachedIn[index] != round && characters.contains(character)) {
            reachedIn[index] = round;
            threads[count] = index;
            threadBounds[count++] = bounds;
        }
    }
}
