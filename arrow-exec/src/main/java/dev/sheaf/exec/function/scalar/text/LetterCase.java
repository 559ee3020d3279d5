package dev.sheaf.exec.function.scalar.text;

import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.vector.BytesVector;
import java.nio.charset.StandardCharsets;

/** Changes case character by character, in no locale. */
enum LetterCase {
    UPPER('a'),
    LOWER('A');

    private static final int LETTERS = 26;
    private static final int CASE_BIT = 'a' ^ 'A';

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
        for (int i = 0; i < text.length(); i++) {
            int character = source[text.start() + i];
            int letter = character - firstToChange;
            int isLetter = (~letter & (letter - LETTERS)) >> 31;
            target[offset + i] = (byte) (character ^ (isLetter & CASE_BIT));
        }
    }

    int convert(int character) {
        return this == UPPER ? Character.toUpperCase(character) : Character.toLowerCase(character);
    }
}
