package dev.sheaf.datasource.parquet.decode;

import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.FAR_COPY;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.HIGH_BITS;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.KIND_BITS;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.LITERAL;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.NEAR_COPY;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.WORDS;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.kind;
import static dev.sheaf.datasource.parquet.decode.SnappyDecoder.length;

/**
 * {@link SnappyDecoder}'s loop for a page of 8-byte numbers. There, nearly every value is a <em>pair</em>: a literal of its
 * one to three new bytes and a copy of the rest, four to six bytes of input in all. A sorted key adds runs, which are
 * copies from eight bytes back.
 *
 * <p>The loop's speed is the latency from one pair's tags to the next one's. So the next pair is loaded before its place
 * is known, and shifted there. It is written for the JIT too: one static method with few variables, and without a call
 * that might not be inlined, either of which would put its variables on the stack.
 */
final class SnappyNumbers {
    /** More than the output that an element gives for each byte of its own. */
    static final int GROWTH = 32;

    /** It may take the elements that start this many bytes past its limit. */
    static final int OVERRUN = 8;

    private static final int SHORTEST_PAIR = 4;
    private static final int LONGEST_PAIR = 6;
    private static final int LONGEST_COPY = 64;
    private static final int NO_PARTNER = 0xFF;

    /** A tag without any of these bits is a literal of one to four bytes. */
    private static final int NOT_TINY_LITERAL = 0xF3;

    /**
     * By the tag of a copy: in the low byte, the tag of the literal that makes a pair with it, and above that its
     * {@link SnappyDecoder#distanceBits}. Other tags give distance 0.
     */
    private static final int[] COPIES = SnappyDecoder.byTag(SnappyNumbers::describe);

    private SnappyNumbers() {}

    private static int describe(int tag) {
        if (kind(tag) == LITERAL || kind(tag) == FAR_COPY) {
            return NO_PARTNER;
        }
        int literal = Long.BYTES - length(tag);
        int partner = literal > 0 && 2 + literal + kind(tag) <= LONGEST_PAIR ? (literal - 1) << 2 : NO_PARTNER;
        return partner | SnappyDecoder.distanceBits(tag);
    }

    /**
     * Decodes up to {@code limit} or the first element that it does not know, and may write a copy's length past what it
     * has decoded. Returns the position in {@code target} above the position in {@code source}.
     */
    static long decode(byte[] source, byte[] target, int read, int written, int limit) {
        int from = read;
        int to = written;
        while (from < limit) {
            long word = (long) WORDS.get(source, from);
            while (true) {
                long ahead = (long) WORDS.get(source, from + SHORTEST_PAIR);
                int tag = (int) word & 0xFF;
                int copy = (int) ((word >>> Short.SIZE) >>> (2 * tag));
                int entry = COPIES[copy & 0xFF];
                int distance = ((copy >>> Byte.SIZE) & (entry >>> Short.SIZE)) | (entry & HIGH_BITS);
                int extra = (tag >>> 2) - 1 + (copy & KIND_BITS);
                if ((byte) entry != tag || distance < Long.BYTES || distance > to || from >= limit) {
                    break;
                }
                // One store for the value, so that a later load of it need not wait for two to land.
                long earlier = (long) WORDS.get(target, to - distance);
                word >>>= Byte.SIZE;
                WORDS.set(target, to, word ^ ((earlier ^ word) & (-256L << (2 * tag))));
                to += Long.BYTES;
                word = ahead >>> (Byte.SIZE * extra);
                from += SHORTEST_PAIR + extra;
            }
            int tag = (int) word & 0xFF;
            if ((tag & NOT_TINY_LITERAL) == 0) {
                WORDS.set(target, to, word >>> Byte.SIZE);
                to += (tag >>> 2) + 1;
                from += (tag >>> 2) + 2;
                continue;
            }
            int entry = COPIES[tag];
            int distance = (((int) word >>> Byte.SIZE) & (entry >>> Short.SIZE)) | (entry & HIGH_BITS);
            int length = (tag & KIND_BITS) == NEAR_COPY ? ((tag >>> 2) & 7) + 4 : (tag >>> 2) + 1;
            if (distance < Long.BYTES || (distance > Long.BYTES && length > Long.BYTES)) {
                break;
            }
            // Writing the longest run every time spares a branch that no processor could predict.
            word = (long) WORDS.get(target, to - distance);
            for (int i = 0; i < LONGEST_COPY; i += Long.BYTES) {
                WORDS.set(target, to + i, word);
            }
            to += length;
            from += 1 + (tag & KIND_BITS);
        }
        return ((long) to << Integer.SIZE) | from;
    }
}
