package dev.sheaf.datasource.csv.value;

import dev.sheaf.exec.text.Utf8;
import java.nio.charset.StandardCharsets;

/**
 * Arithmetic on eight characters at once, with the first in the lowest byte. A word is first XORed with the characters that
 * are expected, and {@code 0} where any digit is, so that a digit becomes its value, and a mark in its place becomes zero.
 */
final class DigitWords {
    private DigitWords() {}

    /** Eight characters such as {@code 00:00:00}, where a zero stands for any digit. */
    record Template(long expected, long marks) {
        static Template of(String text) {
            long expected = Utf8.word(text.getBytes(StandardCharsets.US_ASCII), 0);
            return new Template(expected, (nonDigits(expected ^ ('0' * Utf8.LOW_BITS)) >>> 7) * 0xFF);
        }

        /** The {@link #pairs} of the eight bytes from {@code offset} on, or -1 if they do not fit. */
        long read(byte[] data, int offset) {
            long word = Utf8.word(data, offset) ^ expected;
            return (nonDigits(word) | (word & marks)) == 0 ? pairs(word) : -1;
        }
    }

    /** Has the top bit of the first byte that is over nine, and of none before it. */
    static long nonDigits(long word) {
        return ((word + (0x80 - 10) * Utf8.LOW_BITS) | word) & Utf8.TOP_BITS;
    }

    /** In each byte, the number that its digit and the next one spell. */
    private static long pairs(long digits) {
        return 10 * digits + (digits >>> Byte.SIZE);
    }

    /** The pair that starts at the character {@code index}. */
    static int pair(long pairs, int index) {
        return (int) (pairs >>> (Byte.SIZE * index)) & 0xFF;
    }

    /** The number that eight digits spell. */
    static long value(long digits) {
        long twos = pairs(digits) & 0x00FF_00FF_00FF_00FFL;
        long fours = (100 * twos + (twos >>> Short.SIZE)) & 0x0000_FFFF_0000_FFFFL;
        return (10_000 * fours + (fours >>> Integer.SIZE)) & 0xFFFF_FFFFL;
    }
}
