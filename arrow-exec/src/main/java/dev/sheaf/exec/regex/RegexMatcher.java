package dev.sheaf.exec.regex;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Matches one pattern against UTF-8 texts, and keeps what it learns from one for the next. Not thread-safe.
 *
 * <pre>{@code
 * for (matcher.reset(data, start, end); matcher.find(); ) {
 *     use(data, matcher.start(1), matcher.end(1));
 * }
 * }</pre>
 *
 * <p>A search skips to the pattern's {@link Landmarks}, finds where the match ends by a forward {@link Dfa}, and where
 * it starts by a backward one. Groups are found only when asked for, and only within the match.
 */
public final class RegexMatcher {
    /** The start and the end of a group that took no part in the match. */
    public static final int ABSENT = -1;

    /**
     * One search is linear, but finding all matches need not be: in a run of a's, {@code a*b|a} reads to the end before
     * it settles for each single {@code a}.
     */
    private static final int MAX_PASSES = 100;

    private static final int SPARE_READS = 10_000_000;

    private final Regex regex;
    private final Landmarks landmarks;
    private final MemoryReservation memory;
    private final Subject text = new Subject();
    private final int[] slots;
    private final Backtracker backtracker;
    private @Nullable Dfa searching;
    private @Nullable Dfa whole;
    private @Nullable Dfa backward;
    private @Nullable Threads threads;
    private boolean hasGroups;

    /** The groups found so far, where the match is too long to find them all at once. */
    private final BitSet captured = new BitSet();

    private int nextStart;
    private long readsLeft;

    RegexMatcher(Regex regex, MemoryReservation memory) {
        this.regex = regex;
        this.memory = memory;
        landmarks = regex.landmarks;
        slots = memory.ints(2 * (regex.groupCount() + 1));
        backtracker = new Backtracker(regex.forward, text, slots, memory);
    }

    public Regex regex() {
        return regex;
    }

    /** Moves before the first match in a text. */
    @SuppressWarnings("ReferenceEquality")
    public RegexMatcher reset(byte[] data, int start, int end) {
        // Storing a reference costs the collector's barrier, and a batch's rows share their array.
        if (text.data != data) {
            text.data = data;
        }
        text.start = start;
        text.end = end;
        nextStart = start;
        readsLeft = (long) MAX_PASSES * (end - start) + SPARE_READS;
        return this;
    }

    public RegexMatcher reset(String subject) {
        byte[] bytes = subject.getBytes(StandardCharsets.UTF_8);
        return reset(bytes, 0, bytes.length);
    }

    /** Whether the pattern matches anywhere. It leaves no bounds, and so is quicker than {@link #find}. */
    public boolean occurs() {
        if (landmarks.startsText()) {
            return searching().scanForward(text, text.start, true) != Dfa.NO_MATCH;
        }
        if (landmarks.endsText()) {
            return backward().scanBackward(text, text.end, text.start, true) != Dfa.NO_MATCH;
        }
        int from = landmarks.firstCandidate(text, text.start);
        return from >= 0 && searching().scanForward(text, from, true) != Dfa.NO_MATCH;
    }

    /** Whether the whole text is a match. */
    public boolean matches() {
        if (whole == null) {
            whole = new Dfa(regex.forward, regex.forward.entry(), true, regex.alphabet, memory);
        }
        return landmarks.firstCandidate(text, text.start) == text.start
                && whole.scanForward(text, text.start, false) == text.end
                && setMatch(text.start, text.end);
    }

    /** Moves to the next match. It starts where the last one ended, or a character later if that was empty. */
    public boolean find() {
        if (nextStart > text.end || !search(nextStart)) {
            return false;
        }
        int end = slots[1];
        nextStart = end > slots[0] ? end : end == text.end ? end + 1 : text.next(end);
        return true;
    }

    private boolean search(int from) {
        if (landmarks.startsText()) {
            return from == text.start && matchAtStart();
        }
        if (landmarks.endsText()) {
            return setMatch(backward().scanBackward(text, text.end, from, false), text.end);
        }
        int candidate = landmarks.firstCandidate(text, from);
        int end = candidate < 0 ? Dfa.NO_MATCH : searching().scanForward(text, candidate, false);
        if (end == Dfa.NO_MATCH) {
            return false;
        }
        countReads(searching().place() - candidate);
        return setMatch(backward().scanBackward(text, end, candidate, false), end);
    }

    /** Groups are usually there to be asked for, and here the search for them needs no automaton before it. */
    private boolean matchAtStart() {
        if (regex.groupCount() > 0 && backtracker.canMatch(text.end - text.start)) {
            hasGroups = true;
            return backtracker.match(text.start, text.start, text.end);
        }
        return setMatch(text.start, searching().scanForward(text, text.start, false));
    }

    private boolean setMatch(int start, int end) {
        slots[0] = start;
        slots[1] = end;
        hasGroups = false;
        captured.clear();
        return start != Dfa.NO_MATCH && end != Dfa.NO_MATCH;
    }

    private void countReads(int bytes) {
        if (nextStart > text.start) {
            Checkpoint.tick();
        }
        readsLeft -= bytes;
        if (readsLeft < 0) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The regular expression backs up too often in a text of " + (text.end - text.start)
                            + " bytes: the limit is " + MAX_PASSES + " passes over it");
        }
    }

    /** Where a group of the current match starts in the data, or {@link #ABSENT}. Group 0 is the whole match. */
    public int start(int group) {
        capture(group);
        return slots[2 * group];
    }

    public int end(int group) {
        capture(group);
        return slots[2 * group + 1];
    }

    /** A copy of a group's text, which is empty if the group is absent. */
    public String group(int group) {
        int start = start(group);
        return start == ABSENT ? "" : new String(text.data, start, end(group) - start, StandardCharsets.UTF_8);
    }

    private void capture(int group) {
        if (hasGroups || group == 0 || captured.get(group)) {
            return;
        }
        if (backtracker.canMatch(slots[1] - slots[0])) {
            hasGroups = backtracker.match(slots[0], slots[1], slots[1]);
            return;
        }
        if (threads == null) {
            threads = new Threads(regex.forward, memory);
        }
        threads.capture(text, slots[0], slots[1], group, slots);
        captured.set(group);
    }

    private Dfa searching() {
        if (searching == null) {
            int entry = landmarks.startsText() ? regex.forward.entry() : regex.forward.searchEntry();
            searching = new Dfa(regex.forward, entry, false, regex.alphabet, memory);
        }
        return searching;
    }

    private Dfa backward() {
        if (backward == null) {
            backward = new Dfa(regex.backward, regex.backward.entry(), true, regex.alphabet, memory);
        }
        return backward;
    }
}
