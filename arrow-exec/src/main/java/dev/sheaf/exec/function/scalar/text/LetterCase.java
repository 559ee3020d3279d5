package dev.sheaf.exec.function.scalar.text;

import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.text.Utf8;
import dev.sheaf.exec.vector.BytesVector;
import java.nio.charset.StandardCharsets;

/** Changes case character by character, in no locale. */
enum LetterCase {
    UPPER('a'),
    LOWER('A');

    private static final int LETTERS = 26;
    private static final int TOP_TO_CASE_BIT = 2;

    /** The end of the characters that take two bytes, which hold most alphabets with cases. */
    private static final int TWO_BYTE_END = 0x800;

    /** The first ASCII letter of the other case. */
    private final char firstToChange;

    LetterCase(char firstToChange) {
        this.firstToChange = firstToChange;
    }

    Kernel kernel() {
        return Kernels.perRow(
                (arguments, row, result) -> convert(Text.at(arguments[0], row), (BytesVector) result, row));
    }

    void convert(Text text, BytesVector result, int row) {
        int start = result.allocate(row, text.length());
        boolean isAscii = copyConvertingAscii(text, result.data(), start);
        if (!isAscii && !convertOthers(result.data(), start, start + text.length())) {
            var converted = new StringBuilder(text.length());
            new String(text.data(), text.start(), text.length(), StandardCharsets.UTF_8)
                    .codePoints()
                    .forEach(character -> converted.appendCodePoint(convert(character)));
            result.set(row, converted.toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Returns whether all the text is ASCII. */
    private boolean copyConvertingAscii(Text text, byte[] target, int offset) {
        byte[] source = text.data();
        int lastWord = text.length() - Long.BYTES;
        long seen = 0;
        if (lastWord < 0) {
            for (int i = 0; i < text.length(); i++) {
                seen |= source[text.start() + i];
                target[offset + i] = (byte) convertAscii(source[text.start() + i]);
            }
            return seen >= 0;
        }
        for (int i = 0; i < text.length(); i += Long.BYTES) {
            // The last word overlaps the one before it.
            int at = Math.min(i, lastWord);
            long word = Utf8.word(source, text.start() + at);
            seen |= word;
            Utf8.setWord(target, offset + at, convertAscii(word));
        }
        return (seen & Utf8.TOP_BITS) == 0;
    }

    /** Eight bytes at once. Each sum carries into a byte's top bit if the character has reached a bound. */
    private long convertAscii(long word) {
        long fromFirst = (word & ~Utf8.TOP_BITS) + (0x80 - firstToChange) * Utf8.LOW_BITS;
        long pastLast = (word & ~Utf8.TOP_BITS) + (0x80 - firstToChange - LETTERS) * Utf8.LOW_BITS;
        return word ^ ((fromFirst & ~pastLast & ~word & Utf8.TOP_BITS) >>> TOP_TO_CASE_BIT);
    }

    /** Converts in place what is not ASCII. It gives up at one of the few letters whose cases differ in length. */
    private boolean convertOthers(byte[] data, int start, int end) {
        char[] common = this == UPPER ? Tables.UPPER : Tables.LOWER;
        int at = Utf8.skipAscii(data, start, end);
        while (at < end) {
            int character = Utf8.codePointAt(data, at, end);
            int converted = character < TWO_BYTE_END ? common[character] : convert(character);
            int length = Utf8.encodedLength(character);
            if (Utf8.encodedLength(converted) != length) {
                return false;
            }
            Utf8.encode(converted, length, data, at);
            at = Utf8.skipAscii(data, at + length, end);
        }
        return true;
    }

    int convert(int character) {
        return this == UPPER ? Character.toUpperCase(character) : Character.toLowerCase(character);
    }

    /** Filled when the first text that is not ASCII comes. */
    private static final class Tables {
        static final char[] UPPER = of(LetterCase.UPPER);
        static final char[] LOWER = of(LetterCase.LOWER);

        private static char[] of(LetterCase wanted) {
            var table = new char[TWO_BYTE_END];
            for (int character = 0; character < table.length; character++) {
                table[character] = (char) wanted.convert(character);
            }
            return table;
        }
    }
}
