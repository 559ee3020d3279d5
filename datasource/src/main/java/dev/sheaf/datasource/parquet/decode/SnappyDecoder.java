package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LittleEndian;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Decompresses a Snappy block. Snappy is most of the time of a typical scan, and its elements are short. Loops made for
 * short elements, this one's and {@link SnappyNumbers}, are well ahead of the general libraries, native or not.
 *
 * <p>A block is its decompressed length and then elements. The low two bits of an element's tag byte give its kind:
 *
 * <pre>
 * llllll00  literal of l + 1 bytes, which follow; an l of 60 to 63 says that 1 to 4 bytes hold the real l
 * ooolll01  copy of l + 4 earlier bytes; the distance back has the high bits o and one more byte
 * llllll10  copy of l + 1 earlier bytes; the distance has two bytes
 * llllll11  copy of l + 1 earlier bytes; the distance has four bytes
 * </pre>
 *
 * A copy may be longer than its distance, and then repeats what it has just written.
 */
final class SnappyDecoder {
    static final int KIND_BITS = 3;
    static final int LITERAL = 0;
    static final int NEAR_COPY = 1;
    static final int FAR_COPY = 3;
    private static final int LONGEST_INLINE_LITERAL = 60;

    /** The longest copy that {@link #decodeShortElements} takes. */
    private static final int SHORT_COPY = 2 * Long.BYTES;

    private static final int GROWTH = SHORT_COPY / 2;

    /** More than one round of {@link #decodeShortElements} touches, in the input or the output. */
    private static final int MARGIN = 4 * Long.BYTES;

    /** The input for one call of the hot loop. Many short calls get it compiled sooner than one long one. */
    private static final int STRIDE = 1024;

    /** {@link SnappyNumbers} pays for as long as it takes this much input for each element that it refuses. */
    private static final int BYTES_PER_EXCEPTION = 64;

    /** By tag, the length of a short copy; for any other element, more than every distance that the tables give. */
    private static final int[] SHORT_COPY_LENGTHS = byTag(
            tag -> kind(tag) != LITERAL && kind(tag) != FAR_COPY && length(tag) <= SHORT_COPY ? length(tag) : 1 << 20);

    private static final int[] DISTANCE_MASKS = byTag(tag -> kind(tag) == NEAR_COPY ? 0xFF : 0xFFFF);
    private static final int[] DISTANCE_HIGH_BITS = byTag(tag -> kind(tag) == NEAR_COPY ? (tag >>> 5) << 8 : 0);

    private final byte[] input;
    private final int inputEnd;
    private final byte[] output;
    private final int outputEnd;
    private int read;
    private int written;

    private SnappyDecoder(Bytes elements, byte[] output, int length) {
        input = elements.data();
        read = elements.position();
        inputEnd = elements.end();
        this.output = output;
        outputEnd = length;
    }

    /** Writes exactly {@code length} bytes to the start of {@code output} and no others, or fails. */
    static void decompress(Bytes block, byte[] output, int length) {
        if (block.readVarint() != length) {
            throw malformed();
        }
        var decoder = new SnappyDecoder(block, output, length);
        try {
            decoder.decodeWhileNumbers();
            while (decoder.read < decoder.inputEnd) {
                decoder.decodeShortElements();
                decoder.decodeAnyElement();
            }
        } catch (IndexOutOfBoundsException copiesFromBeforeTheOutput) {
            // The hot loop leaves this one check to the array's own, which it cannot avoid.
            throw malformed();
        }
        if (decoder.written != decoder.outputEnd) {
            throw malformed();
        }
    }

    /** Stops for good once the elements that are not parts of numbers come too often. */
    private void decodeWhileNumbers() {
        for (long due = (long) read - STRIDE; read < inputEnd && read >= due; due += BYTES_PER_EXCEPTION) {
            int room = (outputEnd - written) / SnappyNumbers.GROWTH - SnappyNumbers.OVERRUN;
            int limit = Math.min(inputEnd - MARGIN, read + Math.min(STRIDE, room));
            long ends = SnappyNumbers.decode(input, output, read, written, limit);
            read = (int) ends;
            written = (int) (ends >>> Integer.SIZE);
            decodeAnyElement();
        }
    }

    /**
     * Takes rounds of an optional short literal and a short copy, and stops before anything else, with input left.
     * Bytes move in whole words, and the next element overwrites the excess.
     */
    private void decodeShortElements() {
        byte[] source = input;
        byte[] target = output;
        int from = read;
        int to = written;
        // One limit serves both arrays, because no short element gives more than GROWTH bytes for each that it takes.
        int limit = Math.min(inputEnd - MARGIN, from + Math.min(STRIDE, (outputEnd - MARGIN - to) / GROWTH));
        while (from < limit) {
            long word = LittleEndian.getLong(source, from);
            if ((word & KIND_BITS) == LITERAL) {
                int literal = (((int) word & 0xFF) >>> 2) + 1;
                if (literal <= Integer.BYTES) {
                    // The word holds the literal and the copy after it, which spares waiting for a second load.
                    LittleEndian.putLong(target, to, word >>> Byte.SIZE);
                    word = (word >>> Short.SIZE) >>> (2 * ((int) word & 0xFF));
                } else if (literal <= Long.BYTES) {
                    LittleEndian.putLong(target, to, LittleEndian.getLong(source, from + 1));
                    word = LittleEndian.getLong(source, from + 1 + literal);
                } else {
                    break;
                }
                to += literal;
                from += 1 + literal;
            }
            int tag = (int) word & 0xFF;
            int length = SHORT_COPY_LENGTHS[tag];
            int distance = (((int) word >>> Byte.SIZE) & DISTANCE_MASKS[tag]) | DISTANCE_HIGH_BITS[tag];
            int origin = to - distance;
            if (distance < length) {
                break;
            }
            long low = LittleEndian.getLong(target, origin);
            long high = LittleEndian.getLong(target, origin + Long.BYTES);
            LittleEndian.putLong(target, to, low);
            LittleEndian.putLong(target, to + Long.BYTES, high);
            to += length;
            from += 1 + kind(tag);
        }
        read = from;
        written = to;
    }

    private void decodeAnyElement() {
        int tag = input[read++] & 0xFF;
        int length = length(tag);
        switch (kind(tag)) {
            case LITERAL ->
                literal(length <= LONGEST_INLINE_LITERAL ? length : readNumber(length - LONGEST_INLINE_LITERAL) + 1);
            case NEAR_COPY -> copy(DISTANCE_HIGH_BITS[tag] | readNumber(1), length);
            case FAR_COPY -> copy(readNumber(Integer.BYTES), length);
            default -> copy(readNumber(Short.BYTES), length);
        }
    }

    private long readNumber(int bytes) {
        if (bytes > inputEnd - read) {
            throw malformed();
        }
        long number = LittleEndian.getLong(input, read) & ((1L << (Byte.SIZE * bytes)) - 1);
        read += bytes;
        return number;
    }

    private void literal(long length) {
        if (length > inputEnd - read || length > outputEnd - written) {
            throw malformed();
        }
        System.arraycopy(input, read, output, written, (int) length);
        read += (int) length;
        written += (int) length;
    }

    private void copy(long distance, int length) {
        if (distance == 0 || distance > written || length > outputEnd - written) {
            throw malformed();
        }
        int origin = written - (int) distance;
        if (distance >= Long.BYTES && length + Long.BYTES <= outputEnd - written) {
            for (int i = 0; i < length; i += Long.BYTES) {
                LittleEndian.putLong(output, written + i, LittleEndian.getLong(output, origin + i));
            }
        } else if (distance == 1) {
            Arrays.fill(output, written, written + length, output[origin]);
        } else {
            for (int i = 0; i < length; i++) {
                output[written + i] = output[origin + i];
            }
        }
        written += length;
    }

    static int kind(int tag) {
        return tag & KIND_BITS;
    }

    static int length(int tag) {
        return kind(tag) == NEAR_COPY ? ((tag >>> 2) & 7) + 4 : (tag >>> 2) + 1;
    }

    static int[] byTag(IntUnaryOperator entry) {
        return IntStream.range(0, 256).map(entry).toArray();
    }

    private static PageException malformed() {
        return PageException.corrupt("a page is not valid SNAPPY data of the size that its header states");
    }
}
