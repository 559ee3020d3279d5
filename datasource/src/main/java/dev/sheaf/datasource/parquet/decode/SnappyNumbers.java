package dev.sheaf.datasource.parquet.decode;

import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.FAR_COPY;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.HIGH_BITS;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.KIND_BITS;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.LITERAL;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.WORDS;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.distanceBits;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.kind;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.length;

/**
 * {@link SnappyDecoder}'s loops for a page of 8-byte numbers. There, nearly every value is a <em>pair</em>: a literal of its
 * one to three new bytes and a copy of the rest, four to six bytes of input in all. A sorted key adds <em>runs</em>, which
 * are copies of whole values from eight bytes back.
 *
 * <p>A loop's speed is the latency from one pair's tags to the next one's, so that arithmetic comes first and waits for no
 * table. The loops are written for the JIT too: static methods with few variables, and without a call that might not be
 * inlined, either of which would put their variables on the stack. Each returns the position in {@code target} above the
 * position in {@code source}, and may write a run's length past that.
 */
final class SnappyNumbers {
    /** More than the output that an element gives for each byte of its own. */
    static final int GROWTH = 32;

    /** It may take the elements that start this many bytes past its limit. */
    static final int OVERRUN = 8;

    private static final int SHORTEST_PAIR = 4;
    private static final int LONGEST_PAIR = 6;
    private static final int LONGEST_RUN = 64;

    /** The input for one call of a loop. Many short calls get it compiled sooner than one long one. */
    private static final int STRIDE = 4096;

    /** A tag without any of these bits is a literal of one to four bytes. */
    private static final int NOT_TINY_LITERAL = 0xF3;

    // The columns of BY_TAG. They share one array, so that they share one register.

    /** Of a near or middle copy, the bits of the bytes after the tag that belong to the distance. Otherwise 0. */
    private static final int DISTANCE_MASK = 0;

    /** Of a near copy, the bits of the distance that the tag holds. Otherwise 0. */
    private static final int DISTANCE_HIGH = 256;

    /** The tag of the literal that makes a pair with a copy, or {@link #UNFIT}. */
    private static final int PARTNER = 2 * 256;

    /** The input that this pair takes. */
    private static final int PAIR_BYTES = 3 * 256;

    /** What a copy gives beyond the seven bytes that complete a value, if that is whole values. Otherwise {@link #UNFIT}. */
    private static final int REPEATS_AFTER_SEVEN = 4 * 256;

    /** What a copy gives, if that is whole values; 0 for a literal. Otherwise {@link #UNFIT}. */
    private static final int REPEATS = 5 * 256;

    private static final int UNFIT = 256;
    private static final int[] BY_TAG = describeTags();

    private SnappyNumbers() {}

    private static int[] describeTags() {
        var table = new int[REPEATS + 256];
        for (int tag = 0; tag < 256; tag++) {
            boolean isCopy = kind(tag) != LITERAL && kind(tag) != FAR_COPY;
            int literal = Long.BYTES - length(tag);
            int pairBytes = 2 + literal + kind(tag);
            table[DISTANCE_MASK + tag] = isCopy ? distanceBits(tag) >>> Short.SIZE : 0;
            table[DISTANCE_HIGH + tag] = isCopy ? distanceBits(tag) & HIGH_BITS : 0;
            table[PARTNER + tag] = isCopy && literal > 0 && pairBytes <= LONGEST_PAIR ? (literal - 1) << 2 : UNFIT;
            table[PAIR_BYTES + tag] = pairBytes;
            table[REPEATS_AFTER_SEVEN + tag] = isCopy && length(tag) % Long.BYTES == 7 ? length(tag) - 7 : UNFIT;
            table[REPEATS + tag] =
                    kind(tag) == LITERAL ? 0 : isCopy && length(tag) % Long.BYTES == 0 ? length(tag) : UNFIT;
        }
        return table;
    }

    /** Decodes up to {@code limit} or the first element that it does not know. */
    static long decode(byte[] source, byte[] target, int read, int written, int limit) {
        long ends = ends(read, written);
        while ((int) ends < limit) {
            int stop = Math.min(limit - STRIDE, (int) ends) + STRIDE;
            ends = decodePairs(source, target, (int) ends, (int) (ends >>> Integer.SIZE), stop);
            int from = (int) ends;
            int to = (int) (ends >>> Integer.SIZE);
            int element = (int) (long) WORDS.get(source, from);
            int tag = element & 0xFF;
            int distance = distance(element);
            if ((tag & NOT_TINY_LITERAL) == 0) {
                WORDS.set(target, to, (long) WORDS.get(source, from + 1));
                ends = ends(from + 1 + length(tag), to + length(tag));
            } else if (distance == Long.BYTES && length(tag) >= Long.BYTES) {
                repeat((long) WORDS.get(target, to - Long.BYTES), target, to);
                ends = decodeRuns(source, target, from + 1 + kind(tag), to + length(tag), stop);
            } else if (distance >= Long.BYTES && length(tag) <= Long.BYTES) {
                WORDS.set(target, to, (long) WORDS.get(target, to - distance));
                ends = ends(from + 1 + kind(tag), to + length(tag));
            } else {
                break;
            }
        }
        return ends;
    }

    /** The next pair is loaded before its place is known, and shifted there. */
    private static long decodePairs(byte[] source, byte[] target, int read, int written, int limit) {
        int from = read;
        int to = written;
        long word = (long) WORDS.get(source, from);
        for (int end = to + (limit - from) / LONGEST_PAIR * Long.BYTES; to < end; to += Long.BYTES) {
            long ahead = (long) WORDS.get(source, from + SHORTEST_PAIR);
            // A shift looks only at the low six bits, which for a pair are the literal's length in bits.
            int literalBits = 2 * (int) word + Byte.SIZE;
            long literal = word >>> Byte.SIZE;
            int copy = (int) (literal >>> literalBits);
            if (BY_TAG[PARTNER + (copy & 0xFF)] != ((int) word & 0xFF)) {
                break;
            }
            word = ahead >>> (literalBits - Short.SIZE + Byte.SIZE * (copy & KIND_BITS));
            int distance = distance(copy);
            if (distance < Long.BYTES || distance > to) {
                break;
            }
            from += BY_TAG[PAIR_BYTES + (copy & 0xFF)];
            // One store for the value, so that a later load of it need not wait for two to land.
            long earlier = (long) WORDS.get(target, to - distance);
            WORDS.set(target, to, literal ^ ((earlier ^ literal) & (-1L << literalBits)));
        }
        return ends(from, to);
    }

    /**
     * Takes keys that each have one new byte: a pair, whose copy may go on into a run, and perhaps a run of its own. No
     * processor could predict which, so it has no branch on that.
     */
    private static long decodeRuns(byte[] source, byte[] target, int read, int written, int limit) {
        int from = read;
        int to = written;
        while (from < limit) {
            long word = (long) WORDS.get(source, from);
            int copy = (int) (word >>> Short.SIZE);
            int run = (int) ((word >>> 24) >>> (Byte.SIZE * (copy & KIND_BITS)));
            int next = from + 3 + (copy & KIND_BITS) + ((3 * (run & KIND_BITS) + 1) >>> 1);
            int within = BY_TAG[REPEATS_AFTER_SEVEN + (copy & 0xFF)];
            int after = BY_TAG[REPEATS + (run & 0xFF)];
            int distance = distance(copy);
            int strays = (distance - Long.BYTES) * within | (distance(run) - Long.BYTES) * after | ((int) word & 0xFF);
            if (strays != 0 || distance < Long.BYTES || distance > to || within + after >= LONGEST_RUN) {
                break;
            }
            long earlier = (long) WORDS.get(target, to - distance);
            repeat((earlier & -256L) | ((word >>> Byte.SIZE) & 0xFF), target, to);
            to += Long.BYTES + within + after;
            from = next;
        }
        return ends(from, to);
    }

    /** Of the element in the low bytes of {@code element}; 0 unless that is a near or middle copy. */
    private static int distance(int element) {
        int tag = element & 0xFF;
        return (element >>> Byte.SIZE & BY_TAG[DISTANCE_MASK + tag]) | BY_TAG[DISTANCE_HIGH + tag];
    }

    /** Always writes the longest run. */
    private static void repeat(long value, byte[] target, int to) {
        for (int i = 0; i < LONGEST_RUN; i += Long.BYTES) {
            WORDS.set(target, to + i, value);
        }
    }

    private static long ends(int from, int to) {
        return ((long) to << Integer.SIZE) | from;
    }
}
