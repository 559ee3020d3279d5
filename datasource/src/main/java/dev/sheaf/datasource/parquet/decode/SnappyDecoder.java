package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LittleEndian;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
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
    /** The hot loops use it directly: a call that the JIT leaves in one would put all its variables on the stack. */
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    static final int KIND_BITS = 3;
    static final int LITERAL = 0;
    static final int NEAR_COPY = 1;
    static final int FAR_COPY = 3;
    private static final int LONGEST_INLINE_LITERAL = 60;

    /** The longest copy that {@link #decodeShort} takes. */
    private static final int SHORT = 2 * Long.BYTES;

    private static final int GROWTH = SHORT / 2;

    /** More than one element of {@link #decodeShort} touches, in the input or the output. */
    private static final int MARGIN = 4 * Long.BYTES;

    /** The input for one call of the hot loop. Many short calls get it compiled sooner than one long one. */
    private static final int STRIDE = 1024;

    /** {@link SnappyNumbers} pays for as long as it takes this much input for each element that it refuses. */
    private static final int BYTES_PER_EXCEPTION = 64;

    /** The bits of a distance that the tag of a near copy holds. */
    static final int HIGH_BITS = 0x700;

    /**
     * By the tag of a short copy: its length in the low byte, and above that its {@link #distanceBits}. Any other element
     * has a distance of 0, which is less than its length.
     */
    private static final int[] SHORT_COPIES = byTag(tag ->
            kind(tag) == LITERAL || kind(tag) == FAR_COPY || length(tag) > SHORT ? 1 : length(tag) | distanceBits(tag));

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
            int limit = read + Math.min(inputEnd - MARGIN - read, room);
            moveTo(SnappyNumbers.decode(input, output, read, written, limit));
            decodeAnyElement();
        }
    }

    private void decodeShortElements() {
        // One limit serves both arrays, because no short element gives more than GROWTH bytes for each that it takes.
        int limit = Math.min(inputEnd - MARGIN, read + Math.min(STRIDE, (outputEnd - MARGIN - written) / GROWTH));
        moveTo(decodeShort(input, output, read, written, limit));
    }

    private void moveTo(long ends) {
        read = (int) ends;
        written = (int) (ends >>> Integer.SIZE);
    }

    /**
     * Takes short elements up to {@code limit}, and stops before any other, with input left. Bytes move in whole words, and
     * the next element overwrites the excess. Each tag is shifted out of the word after the tag before, which is loaded
     * before that one's kind is known. Returns the position in {@code target} above the position in {@code source}.
     */
    private static long decodeShort(byte[] source, byte[] target, int read, int written, int limit) {
        int from = read;
        int to = written;
        int tag = source[from] & 0xFF;
        while (from < limit) {
            long following = (long) WORDS.get(source, from + 1);
            if ((tag & KIND_BITS) != LITERAL) {
                int entry = SHORT_COPIES[tag & 0xFF];
                int distance = ((int) following & (entry >>> Short.SIZE)) | (entry & HIGH_BITS);
                if (distance < (entry & 0xFF)) {
                    break;
                }
                long low = (long) WORDS.get(target, to - distance);
                long high = (long) WORDS.get(target, to - distance + Long.BYTES);
                WORDS.set(target, to, low);
                WORDS.set(target, to + Long.BYTES, high);
                to += entry & 0xFF;
                from += 1 + (tag & KIND_BITS);
                tag = (int) (following >>> (Byte.SIZE * (tag & KIND_BITS))) & 0xFF;
                continue;
            }
            int length = (tag >>> 2) + 1;
            if (length > Long.BYTES) {
                break;
            }
            WORDS.set(target, to, following);
            to += length;
            from += 1 + length;
            tag = (length < Long.BYTES ? (int) (following >>> (Byte.SIZE * length)) : source[from]) & 0xFF;
        }
        return ((long) to << Integer.SIZE) | from;
    }

    private void decodeAnyElement() {
        int tag = input[read++] & 0xFF;
        int length = length(tag);
        switch (kind(tag)) {
            case LITERAL ->
                literal(length <= LONGEST_INLINE_LITERAL ? length : readNumber(length - LONGEST_INLINE_LITERAL) + 1);
            case NEAR_COPY -> copy((distanceBits(tag) & HIGH_BITS) | readNumber(1), length);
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

    /** For a near or middle copy: its distance's {@link #HIGH_BITS}, and in the upper half a mask for the bytes that follow. */
    static int distanceBits(int tag) {
        return kind(tag) == NEAR_COPY ? (0xFF << Short.SIZE) | ((tag >>> 5) << Byte.SIZE) : -1 << Short.SIZE;
    }

    static int[] byTag(IntUnaryOperator entry) {
        return IntStream.range(0, 256).map(entry).toArray();
    }

    private static PageException malformed() {
        return PageException.corrupt("a page is not valid SNAPPY data of the size that its header states");
    }
}
