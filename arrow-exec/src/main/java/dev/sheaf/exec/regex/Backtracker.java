package dev.sheaf.exec.regex;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.Arrays;

/**
 * Finds all the groups of a match at once, by trying a program's ways in order of preference. It marks each branch that
 * it has tried at each place and never tries one again, so the time stays linear. The marks limit it to short texts.
 */
final class Backtracker {
    private static final int MAX_MARKS = 1 << 18;
    private static final int FAILED = -1;

    /**
     * A frame is an instruction, and the first and last place at which to try it, from the last one down. Or it is the
     * complement of a slot, and the value to give back to that.
     */
    private static final int FRAME_INTS = 3;

    private final Program program;
    private final Subject text;
    private final int[] slots;
    private final MemoryReservation memory;

    /** A row for each instruction and a column for each place. A mark counts if it equals {@link #stamp}. */
    private byte[] marks = {};

    private byte stamp;
    private int[] frames = {};
    private int top;
    private int start;
    private int limit;

    Backtracker(Program program, Subject text, int[] slots, MemoryReservation memory) {
        this.program = program;
        this.text = text;
        this.slots = slots;
        this.memory = memory;
    }

    boolean canMatch(int length) {
        return (length + 1L) * program.size() <= MAX_MARKS;
    }

    /** Fills the slots with the best match that starts at {@code from}, and ends from {@code leastEnd} to {@code to}. */
    boolean match(int from, int leastEnd, int to) {
        start = from;
        limit = to;
        marks = memory.grow(marks, (to - from + 1L) * program.size());
        if (++stamp == 0) {
            Arrays.fill(marks, (byte) 0);
            stamp = 1;
        }
        Arrays.fill(slots, RegexMatcher.ABSENT);
        top = 0;
        int end = follow(program.entry(), from);
        for (int tries = 0; end < leastEnd && top > 0; tries++) {
            Checkpoint.at(tries);
            end = backUp();
        }
        slots[0] = from;
        slots[1] = end;
        return end >= leastEnd;
    }

    private int backUp() {
        top -= FRAME_INTS;
        int index = frames[top];
        int first = frames[top + 1];
        int last = frames[top + 2];
        if (index < 0) {
            slots[~index] = last;
            return FAILED;
        }
        if (last > first) {
            push(index, first, text.previous(last));
        }
        return follow(index, last);
    }

    /** Takes the preferred way and leaves a frame for each other. Returns where it is accepted. */
    private int follow(int firstIndex, int from) {
        int index = firstIndex;
        int place = from;
        while (true) {
            Instruction instruction = program.get(index);
            if (instruction instanceof Instruction.Consume(CharSet characters, int next)) {
                if (place == limit || !characters.contains(text.characterAt(place))) {
                    return FAILED;
                }
                place = text.next(place);
                index = next;
            } else if (instruction instanceof Instruction.Save(int slot, int next)) {
                push(~slot, 0, slots[slot]);
                slots[slot] = place;
                index = next;
            } else if (instruction instanceof Instruction.Run(CharSet characters, int next)) {
                if (!mark(index, place)) {
                    return FAILED;
                }
                place = run(index, characters, place, next);
                index = next;
            } else if (instruction instanceof Instruction.Split(int preferred, int other)) {
                if (!mark(index, place)) {
                    return FAILED;
                }
                push(other, place, place);
                index = preferred;
            } else if (instruction instanceof Instruction.Check(Assertion assertion, int next)) {
                if (!assertion.holds(text.before(place), text.after(place))) {
                    return FAILED;
                }
                index = next;
            } else {
                return place;
            }
        }
    }

    /** Takes characters until a place that has been tried, and leaves one frame for all the shorter runs. */
    private int run(int index, CharSet characters, int from, int next) {
        int place = runOverAscii(characters, from, markOf(index, 0));
        while (place < limit && characters.contains(text.characterAt(place)) && mark(index, text.next(place))) {
            place = runOverAscii(characters, text.next(place), markOf(index, 0));
        }
        if (place > from) {
            push(next, from, text.previous(place));
        }
        return place;
    }

    private int runOverAscii(CharSet characters, int from, int row) {
        byte[] data = text.data;
        byte[] tried = marks;
        byte current = stamp;
        int place = from;
        for (; place < limit; place++) {
            if (data[place] < 0 || !characters.contains(data[place]) || tried[row + place + 1] == current) {
                break;
            }
            tried[row + place + 1] = current;
        }
        return place;
    }

    /** Returns whether the mark is new. */
    private boolean mark(int index, int place) {
        int mark = markOf(index, place);
        boolean isNew = marks[mark] != stamp;
        marks[mark] = stamp;
        return isNew;
    }

    private int markOf(int index, int place) {
        return index * (limit - start + 1) + place - start;
    }

    private void push(int index, int first, int last) {
        if (top + FRAME_INTS > frames.length) {
            frames = memory.grow(frames, top + FRAME_INTS);
        }
        frames[top++] = index;
        frames[top++] = first;
        frames[top++] = last;
    }
}
