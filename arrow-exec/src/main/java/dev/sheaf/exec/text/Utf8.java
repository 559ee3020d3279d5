package dev.sheaf.exec.text;

import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Selection;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Characters in a range of bytes. A character is a byte and the continuation bytes after it, so that text that is not
 * valid UTF-8 still never leads outside its range.
 */
public final class Utf8 {
    /** The top bit of each byte of a word. */
    public static final long TOP_BITS = 0x8080_8080_8080_8080L;

    /** Times a byte, gives a word of eight of it. */
    public static final long LOW_BITS = 0x0101_0101_0101_0101L;

    private static final int MAX_SWEEP_PER_ROW = 256;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Utf8() {}

    /** Eight bytes, with the first in the lowest bits. */
    public static long word(byte[] data, int offset) {
        return (long) WORDS.get(data, offset);
    }

    public static void setWord(byte[] data, int offset, long word) {
        WORDS.set(data, offset, word);
    }

    /** The first eight bytes of a range, with zeros for any that it lacks. */
    public static long firstWord(byte[] data, int start, int end) {
        return end - start >= Long.BYTES ? word(data, start) : partialWord(data, start, end);
    }

    /** Fewer than eight bytes, with zeros above them. */
    private static long partialWord(byte[] data, int offset, int end) {
        if (offset <= data.length - Long.BYTES) {
            return word(data, offset) & ~(-1L << (Byte.SIZE * (end - offset)));
        }
        long word = 0;
        for (int i = end - 1; i >= offset; i--) {
            word = (word << Byte.SIZE) | Byte.toUnsignedLong(data[i]);
        }
        return word;
    }

    public static boolean isAscii(byte[] data, int start, int end) {
        long bits = 0;
        int i = start;
        for (; i <= end - Long.BYTES; i += Long.BYTES) {
            bits |= word(data, i);
        }
        return ((bits | partialWord(data, i, end)) & TOP_BITS) == 0;
    }

    /**
     * Whether one sweep shows that all the selected strings are ASCII. Strings that lie close together, as those of a
     * page do, are swept with the bytes between them; for scattered ones the answer is no.
     */
    public static boolean isAsciiThroughout(BytesVector strings, Selection selection) {
        int[] rows = selection.rows();
        int[] starts = strings.starts();
        int[] lengths = strings.lengths();
        int from = Integer.MAX_VALUE;
        int to = 0;
        for (int i = 0; i < selection.count(); i++) {
            from = Math.min(from, starts[rows[i]]);
            to = Math.max(to, starts[rows[i]] + lengths[rows[i]]);
        }
        return from < to && to - from <= MAX_SWEEP_PER_ROW * selection.count() && isAscii(strings.data(), from, to);
    }

    public static int count(byte[] data, int start, int end) {
        int count = end - start;
        int i = start;
        for (; i <= end - Long.BYTES; i += Long.BYTES) {
            count -= continuations(word(data, i));
        }
        return count - continuations(partialWord(data, i, end));
    }

    private static int continuations(long word) {
        return Long.bitCount(word & ~(word << 1) & TOP_BITS);
    }

    /** The offset after the character at {@code offset}, which is before {@code end}. */
    public static int next(byte[] data, int offset, int end) {
        int next = offset + 1;
        while (next < end && isContinuation(data[next])) {
            next++;
        }
        return next;
    }

    /** The character at {@code offset}, which is before {@code end}. */
    public static int codePointAt(byte[] data, int offset, int end) {
        return data[offset] >= 0 ? data[offset] : decode(data, offset, end);
    }

    private static int decode(byte[] data, int offset, int end) {
        int length = Math.min(Integer.numberOfLeadingZeros(~data[offset] << 24), end - offset);
        if (length == 2) {
            return (data[offset] & 0x1F) << 6 | (data[offset + 1] & 0x3F);
        }
        int character = data[offset] & (0x7F >> length);
        for (int i = 1; i < length; i++) {
            character = character << 6 | (data[offset + i] & 0x3F);
        }
        return character;
    }

    public static int encodedLength(int character) {
        if (character < 0x800) {
            return character < 0x80 ? 1 : 2;
        }
        return character < 0x10000 ? 3 : 4;
    }

    /** Writes a character whose {@link #encodedLength} is {@code length}, and is over one. */
    public static void encode(int character, int length, byte[] data, int offset) {
        data[offset] = (byte) ((0xFF00 >> length) | (character >> (6 * (length - 1))));
        data[offset + length - 1] = (byte) (0x80 | (character & 0x3F));
        for (int i = 1; i < length - 1; i++) {
            data[offset + i] = (byte) (0x80 | ((character >> (6 * (length - 1 - i))) & 0x3F));
        }
    }

    /** The offset of the first byte from {@code start} that is not ASCII, or at least {@code end} if there is none. */
    public static int skipAscii(byte[] data, int start, int end) {
        int at = start;
        while (at < end && data[at] >= 0) {
            at += at <= data.length - Long.BYTES ? Long.numberOfTrailingZeros(word(data, at) & TOP_BITS) >> 3 : 1;
        }
        return at;
    }

    /** The offset of the character before {@code offset}, which is after {@code start}. */
    public static int previous(byte[] data, int start, int offset) {
        int previous = offset - 1;
        while (previous > start && isContinuation(data[previous])) {
            previous--;
        }
        return previous;
    }

    /** The offset so many characters after {@code start}, or {@code end} if there are fewer. */
    public static int skip(byte[] data, int start, int end, long characters) {
        if (characters >= end - start) {
            return end;
        }
        int ifAscii = start + (int) characters;
        if (isAscii(data, start, ifAscii)) {
            return ifAscii;
        }
        int offset = start;
        for (long i = 0; i < characters && offset < end; i++) {
            offset = next(data, offset, end);
        }
        return offset;
    }

    /** The offset so many characters before {@code end}, or {@code start} if there are fewer. */
    public static int skipBack(byte[] data, int start, int end, long characters) {
        int offset = end;
        for (long i = 0; i < characters && offset > start; i++) {
            offset = previous(data, start, offset);
        }
        return offset;
    }

    public static boolean isContinuation(byte value) {
        return (value & 0xC0) == 0x80;
    }
}
