package dev.sheaf.exec.text;

import dev.sheaf.exec.vector.BytesVector;
import java.util.function.IntUnaryOperator;

/**
 * Checks bytes that come from outside as text, since a VARCHAR is always valid UTF-8. The JDK's decoder made a scan of
 * short strings that are not all ASCII take four times as long.
 *
 * <p>Long stretches go through a loop that the JIT vectorizes, and that knows the common characters. The rest goes through
 * an automaton without branches: a state is a shift, and each byte has a word that holds, at each state's shift, the
 * state that follows.
 */
public final class Utf8Check {
    /** Strings that lie further apart than this on average are not swept together. */
    private static final int MAX_SWEEP_PER_STRING = 256;

    private static final int LEAST_BYTES_FOR_WORDS = 64;

    private static final int STATE_BITS = 6;
    private static final int STATE_MASK = (1 << STATE_BITS) - 1;

    // The state 0 is an error. Every transition that is not listed leads there, and none away.
    private static final int COMPLETE = STATE_BITS;
    private static final int NEEDS_ONE = 2 * STATE_BITS;
    private static final int NEEDS_TWO = 3 * STATE_BITS;
    private static final int NEEDS_THREE = 4 * STATE_BITS;
    private static final int AFTER_E0 = 5 * STATE_BITS;
    private static final int AFTER_ED = 6 * STATE_BITS;
    private static final int AFTER_F0 = 7 * STATE_BITS;
    private static final int AFTER_F4 = 8 * STATE_BITS;

    private static final long[] TRANSITIONS = new long[1 << Byte.SIZE];

    static {
        allow(COMPLETE, 0x00, 0x7F, COMPLETE);
        allow(COMPLETE, 0xC2, 0xDF, NEEDS_ONE);
        allow(COMPLETE, 0xE1, 0xEC, NEEDS_TWO);
        allow(COMPLETE, 0xEE, 0xEF, NEEDS_TWO);
        allow(COMPLETE, 0xF1, 0xF3, NEEDS_THREE);
        allow(NEEDS_ONE, 0x80, 0xBF, COMPLETE);
        allow(NEEDS_TWO, 0x80, 0xBF, NEEDS_ONE);
        allow(NEEDS_THREE, 0x80, 0xBF, NEEDS_TWO);
        // After these four, the second byte's range rules out overlong forms, surrogates, and code points past
        // U+10FFFF.
        allow(COMPLETE, 0xE0, 0xE0, AFTER_E0);
        allow(AFTER_E0, 0xA0, 0xBF, NEEDS_ONE);
        allow(COMPLETE, 0xED, 0xED, AFTER_ED);
        allow(AFTER_ED, 0x80, 0x9F, NEEDS_ONE);
        allow(COMPLETE, 0xF0, 0xF0, AFTER_F0);
        allow(AFTER_F0, 0x90, 0xBF, NEEDS_TWO);
        allow(COMPLETE, 0xF4, 0xF4, AFTER_F4);
        allow(AFTER_F4, 0x80, 0x8F, NEEDS_TWO);
    }

    private Utf8Check() {}

    private static void allow(int state, int firstByte, int lastByte, int next) {
        for (int value = firstByte; value <= lastByte; value++) {
            TRANSITIONS[value] |= (long) next << state;
        }
    }

    public static boolean isValid(byte[] data, int start, int length) {
        int end = start + length;
        if (length < LEAST_BYTES_FOR_WORDS) {
            return accepts(data, start, end);
        }
        int head = Utf8.next(data, start + 1, end);
        int wordsEnd = end - (end - head) % Long.BYTES;
        int tail = wordsEnd == head ? head : Utf8.previous(data, head, wordsEnd);
        return accepts(data, start, head)
                && (areCommon(data, head, wordsEnd) || accepts(data, head, tail))
                && accepts(data, tail, end);
    }

    /**
     * Whether each byte fits the two before it, in a character of up to three bytes that has no special rule for its
     * second. Each verdict is in a byte's top bit, so a shift by {@code n} asks about the bit {@code n} below that.
     */
    private static boolean areCommon(byte[] data, int from, int to) {
        long doubts = 0;
        for (int i = from; i < to; i += Long.BYTES) {
            long current = Utf8.word(data, i);
            long last = Utf8.word(data, i - 1);
            long earlier = Utf8.word(data, i - 2);
            long afterLead = last & (last << 1);
            long mustContinue = afterLead | (earlier & (earlier << 1) & (earlier << 2));
            long nibble = last & (0x0F * Utf8.LOW_BITS);
            long isC0OrC1 = ~(last << 2) & isZero(last & (0x1E * Utf8.LOW_BITS));
            long isSpecial = (last << 2) & ((last << 3) | isZero(nibble) | isZero(nibble ^ (0x0D * Utf8.LOW_BITS)));
            doubts |= (mustContinue ^ (current & ~(current << 1))) | (afterLead & (isC0OrC1 | isSpecial));
        }
        return (doubts & Utf8.TOP_BITS) == 0;
    }

    /** For bytes below 0x80. */
    private static long isZero(long bytes) {
        return Utf8.TOP_BITS - bytes;
    }

    private static boolean accepts(byte[] data, int from, int to) {
        long state = COMPLETE;
        for (int i = from; i < to; i++) {
            // A shift ignores all but the lowest six bits of its distance.
            state = TRANSITIONS[data[i] & 0xFF] >>> state;
        }
        return (state & STATE_MASK) == COMPLETE;
    }

    /** Checks the first {@code count} strings, NULLs aside. They must ascend in the vector's data. */
    public static boolean areValid(BytesVector strings, int count) {
        if (count > 0 && !strings.mayHaveNulls()) {
            return areValid(strings, i -> i, 0, count);
        }
        for (int position = 0; position < count; position++) {
            if (!strings.isNull(position) && !isValid(strings, position)) {
                return false;
            }
        }
        return true;
    }

    /** Checks {@code positions[from]} to {@code positions[to - 1]}: at least one, none NULL, ascending in the data. */
    public static boolean areValid(BytesVector strings, int[] positions, int from, int to) {
        return areValid(strings, i -> positions[i], from, to);
    }

    /** Where the strings and the bytes between them are valid as a whole, each is that cuts no character. */
    private static boolean areValid(BytesVector strings, IntUnaryOperator positions, int from, int to) {
        byte[] data = strings.data();
        int[] starts = strings.starts();
        int[] lengths = strings.lengths();
        int last = positions.applyAsInt(to - 1);
        int start = starts[positions.applyAsInt(from)];
        int end = starts[last] + lengths[last];
        boolean isSwept = end - start <= (long) MAX_SWEEP_PER_STRING * (to - from);
        if (isSwept && Utf8.isAscii(data, start, end)) {
            return true;
        }
        isSwept = isSwept && isValid(data, start, end - start);
        for (int i = from; i < to; i++) {
            int position = positions.applyAsInt(i);
            boolean isWhole = isSwept
                    && isBoundary(data, starts[position], end)
                    && isBoundary(data, starts[position] + lengths[position], end);
            if (!isWhole && !isValid(strings, position)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isBoundary(byte[] data, int offset, int end) {
        return offset == end || !Utf8.isContinuation(data[offset]);
    }

    private static boolean isValid(BytesVector strings, int position) {
        return isValid(strings.data(), strings.starts()[position], strings.lengths()[position]);
    }
}
