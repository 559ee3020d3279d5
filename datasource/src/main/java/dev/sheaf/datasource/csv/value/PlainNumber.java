package dev.sheaf.datasource.csv.value;

import dev.sheaf.exec.text.Utf8;
import java.util.stream.LongStream;

/**
 * Reads the numbers that programs write, such as {@code 42} and {@code -1234.5}, eight digits at a time. Whatever it accepts,
 * {@link NumberText} reads as the same number under a decimal point. Reused from value to value; the accessors describe the
 * last one that was read.
 */
public final class PlainNumber {
    private static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> 10 * power)
            .limit(NumberText.EXACT_DOUBLE_DIGITS + 1)
            .toArray();

    private long digits;
    private int wholeDigits;
    private int scale;
    private boolean negative;
    private int zeros;

    /** Refuses what has over fifteen digits, and what ends within a word of the array's end. */
    public boolean read(byte[] data, int from, int to) {
        if (from == to || to > data.length - Long.BYTES) {
            return false;
        }
        negative = data[from] == '-';
        int start = negative ? from + 1 : from;
        digits = 0;
        int point = readDigits(data, start, to);
        wholeDigits = point - start;
        scale = 0;
        zeros = isZero(data[start]);
        if (point < to) {
            scale = to - point - 1;
            if (data[point] != '.' || scale == 0 || readDigits(data, point + 1, to) < to) {
                return false;
            }
            zeros |= isZero(data[point + 1]) << 1 | isZero(data[to - 1]) << 2;
        }
        return wholeDigits > 0 && wholeDigits + scale <= NumberText.EXACT_DOUBLE_DIGITS;
    }

    private static int isZero(byte digit) {
        return digit == '0' ? 1 : 0;
    }

    /** Appends up to sixteen digits, and returns their end. */
    private int readDigits(byte[] data, int from, int to) {
        int end = readWord(data, from, to);
        return end - from == Long.BYTES ? readWord(data, end, to) : end;
    }

    private int readWord(byte[] data, int from, int to) {
        long word = Utf8.word(data, from) ^ ('0' * Utf8.LOW_BITS);
        int count = Math.min(Long.numberOfTrailingZeros(DigitWords.nonDigits(word)) / Byte.SIZE, to - from);
        if (count <= 0) {
            return from;
        }
        digits = digits * POWERS_OF_TEN[count] + DigitWords.value(word << (Long.SIZE - Byte.SIZE * count));
        return from + count;
    }

    /** The same for numbers with equally many digits in each part, and zeros alike at their start and their fraction's ends. */
    public int form() {
        return wholeDigits << 7 | scale << 3 | zeros;
    }

    public int wholeDigits() {
        return wholeDigits;
    }

    public int scale() {
        return scale;
    }

    /** Of a number with no fraction. */
    long toLong() {
        return negative ? -digits : digits;
    }

    double toDouble() {
        double magnitude = (double) digits / (double) POWERS_OF_TEN[scale];
        return negative ? -magnitude : magnitude;
    }
}
