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
        byte[] source = text.data();
        if (!Utf8.isAscii(source, text.start(), text.end())) {
            var converted = new StringBuilder(text.length());
            new String(source, text.start(), text.length(), StandardCharsets.UTF_8)
                    .codePoints()
                    .forEach(character -> converted.appendCodePoint(convert(character)));
            result.set(row, converted.toString().getBytes(StandardCharsets.UTF_8));
            return;
        }
        int offset = result.allocate(row, text.length());
        byte[] target = result.data();
        int i = 0;
        for (; i <= text.length() - Long.BYTES; i += Long.BYTES) {
            Utf8.setWord(target, offset + i, convertAscii(Utf8.word(source, text.start() + i)));
        }
        for (; i < text.length(); i++) {
            target[offset + i] = (byte) convertAscii(source[text.start() + i]);
        }
    }

    /** Eight characters at once. Each sum carries into a byte's top bit if the character has reached a bound. */
    private long convertAscii(long word) {
        long fromFirst = word + (0x80 - firstToChange) * Utf8.LOW_BITS;
        long pastLast = fromFirst - LETTERS * Utf8.LOW_BITS;
        return word ^ ((fromFirst & ~pastLast & Utf8.TOP_BITS) >>> TOP_TO_CASE_BIT);
    }

    int convert(int character) {
        return this == UPPER ? Character.toUpperCase(character) : Character.toLowerCase(character);
    }
}
