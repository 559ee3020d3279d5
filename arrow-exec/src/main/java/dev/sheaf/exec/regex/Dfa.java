package dev.sheaf.exec.regex;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A deterministic automaton that is built as the text calls for it. A state stands for a list of {@link Threads}, and a
 * known transition costs one look-up. When the states fill their room they are all forgotten, so a pattern with
 * exponentially many is as slow as its threads, and no slower.
 *
 * <p>A state is the offset of its row in the table. The row has a column for each symbol, one for the edge of the text,
 * and one for the state's number. An assertion must see the next character, so a match shows one transition late: the
 * offset is odd if a match ended before the character that led there.
 */
final class Dfa {
    static final int NO_MATCH = -1;

    private static final int UNKNOWN = -2;
    private static final int DEAD = -4;
    private static final int MAX_BYTES = 4 << 20;
    private static final int BUDGET_PARTS = 256;

    /** The objects of a state, with its entries in the list and the map. */
    private static final int STATE_BYTES = 128;

    private static final int BYTES_PER_CHECKPOINT = 1 << 20;

    private final Alphabet alphabet;
    private final Threads threads;
    private final int entry;
    private final boolean findsLongest;
    private final MemoryReservation memory;
    private final long room;
    private final int edgeColumn;
    private final int numberColumn;
    private final List<State> states = new ArrayList<>();
    private final Map<State, Integer> rows = new HashMap<>();
    private final int[] startRows = new int[Neighbor.values().length];
    private int[] table = {};
    private int tableEnd;
    private long stateBytes;

    /** The scan in hand: its row, the place that it has come to, and the last place at which a match ended. */
    private int row;

    private int place;
    private int found;
    private int checkedPlace;

    @SuppressWarnings("ArrayRecordComponent") // Compared by content.
    private record State(int[] threads, Neighbor behind, boolean followsMatch) {
        @Override
        public boolean equals(Object other) {
            return other instanceof State state
                    && Arrays.equals(threads, state.threads)
                    && behind == state.behind
                    && followsMatch == state.followsMatch;
        }

        @Override
        public int hashCode() {
            return 31 * Arrays.hashCode(threads) + behind.hashCode();
        }
    }

    /** @param findsLongest whether a scan finds the longest match, or else the one that the pattern prefers */
    Dfa(Program program, int entry, boolean findsLongest, Alphabet alphabet, MemoryReservation memory) {
        this.alphabet = alphabet;
        this.entry = entry;
        this.findsLongest = findsLongest;
        this.memory = memory;
        threads = new Threads(program, memory);
        room = Math.min(MAX_BYTES, memory.budgetLimit() / BUDGET_PARTS);
        edgeColumn = alphabet.size();
        numberColumn = edgeColumn + 1;
        Arrays.fill(startRows, UNKNOWN);
    }

    /**
     * Where the match ends that a scan from {@code from} finds.
     *
     * @param takesAny whether to stop at the first place where any match ends
     */
    int scanForward(Subject text, int from, boolean takesAny) {
        begin(from, text.before(from));
        while (row != DEAD) {
            runForward(text.data, place + Math.min(text.end - place, BYTES_PER_CHECKPOINT), takesAny);
            if (takesAny && found != NO_MATCH) {
                break;
            }
            if (place == text.end) {
                step(edgeColumn, place);
                break;
            }
            step(alphabet.symbolOf(text.characterAt(place)), text.next(place));
        }
        return found;
    }

    /** As {@link #scanForward}, for a backward program: where the match starts, which is not before {@code limit}. */
    int scanBackward(Subject text, int from, int limit, boolean takesAny) {
        begin(from, text.after(from));
        while (row != DEAD && place >= limit) {
            runBackward(text.data, Math.max(limit, place - BYTES_PER_CHECKPOINT), takesAny);
            if (takesAny && found != NO_MATCH) {
                break;
            }
            if (place == text.start) {
                step(edgeColumn, place);
                break;
            }
            int previous = text.previous(place);
            step(alphabet.symbolOf(text.characterAt(previous)), previous);
        }
        return found;
    }

    /** How far the last scan read. */
    int place() {
        return place;
    }

    @SuppressWarnings("EnumOrdinal") // An index into this object's own array, which is read for every row.
    private void begin(int from, Neighbor behind) {
        if (startRows[behind.ordinal()] == UNKNOWN) {
            forgetIfFull();
            startRows[behind.ordinal()] = rowOf(new State(new int[] {entry}, alphabet.simplify(behind), false));
        }
        row = startRows[behind.ordinal()];
        place = from;
        found = NO_MATCH;
    }

    /** Follows known transitions on ASCII, and leaves all else to {@link #step}. */
    private void runForward(byte[] data, int limit, boolean takesAny) {
        int[] transitions = table;
        int[] symbols = alphabet.symbolsOfAscii();
        int current = row;
        int at = place;
        for (; at < limit && data[at] >= 0; at++) {
            int next = transitions[current + symbols[data[at]]];
            if (next < 0) {
                break;
            }
            if ((next & 1) != 0) {
                found = at;
                if (takesAny) {
                    break;
                }
            }
            current = next;
        }
        row = current;
        place = at;
    }

    private void runBackward(byte[] data, int limit, boolean takesAny) {
        int[] transitions = table;
        int[] symbols = alphabet.symbolsOfAscii();
        int current = row;
        int at = place;
        for (; at > limit && data[at - 1] >= 0; at--) {
            int next = transitions[current + symbols[data[at - 1]]];
            if (next < 0) {
                break;
            }
            if ((next & 1) != 0) {
                found = at;
                if (takesAny) {
                    break;
                }
            }
            current = next;
        }
        row = current;
        place = at;
    }

    private void step(int column, int nextPlace) {
        row = table[row + column] == UNKNOWN ? learn(column) : table[row + column];
        found = (row & 1) != 0 ? place : found;
        if (Math.abs(nextPlace - checkedPlace) > BYTES_PER_CHECKPOINT) {
            checkedPlace = nextPlace;
            Checkpoint.pass();
        }
        place = nextPlace;
    }

    private int learn(int column) {
        State state = states.get(table[row + numberColumn]);
        int character = column == edgeColumn ? Threads.END_OF_TEXT : alphabet.example(column);
        Neighbor ahead = column == edgeColumn ? Neighbor.EDGE : alphabet.simplify(Neighbor.of(character));
        threads.set(state.threads());
        boolean accepts = threads.advance(state.behind(), ahead, character, !findsLongest);
        int[] survivors = threads.toArray();
        if (findsLongest) {
            // Preference does not matter then, and one order makes for fewer states.
            Arrays.sort(survivors);
        }
        forgetIfFull();
        int source = rowOf(state);
        int target = survivors.length == 0 && !accepts ? DEAD : rowOf(new State(survivors, ahead, accepts));
        table[source + column] = target;
        return target;
    }

    private int rowOf(State state) {
        Integer known = rows.get(state);
        if (known != null) {
            return known;
        }
        long bytes = STATE_BYTES + (long) Integer.BYTES * state.threads().length;
        memory.reserve(bytes);
        stateBytes += bytes;
        int added = tableEnd + ((tableEnd & 1) ^ (state.followsMatch() ? 1 : 0));
        tableEnd = added + numberColumn + 1;
        table = memory.grow(table, tableEnd);
        Arrays.fill(table, added, tableEnd, UNKNOWN);
        table[added + numberColumn] = states.size();
        states.add(state);
        rows.put(state, added);
        return added;
    }

    private void forgetIfFull() {
        if (stateBytes + (long) Integer.BYTES * tableEnd > room) {
            memory.release(stateBytes);
            stateBytes = 0;
            tableEnd = 0;
            states.clear();
            rows.clear();
            Arrays.fill(startRows, UNKNOWN);
        }
    }
}
