package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import java.nio.charset.StandardCharsets;

/** A position in one row's text, for parsers that read bytes without making a String. Reused from row to row. */
final class TextCursor {
    private byte[] data = {};
    private int position;
    private int end;

    /** Starts on a row, without the white space around it. */
    TextCursor open(FlatVector source, int row) {
        var text = (BytesVector) source;
        data = text.data();
        position = text.starts()[row];
        end = position + text.lengths()[row];
        while (end > position && Character.isWhitespace(data[end - 1])) {
            end--;
        }
        skipSpaces();
        return this;
    }

    boolean atEnd() {
        return position == end;
    }

    boolean atDigit() {
        return position < end && data[position] >= '0' && data[position] <= '9';
    }

    int position() {
        return position;
    }

    void skipSpaces() {
        while (position < end && Character.isWhitespace(data[position])) {
            position++;
        }
    }

    boolean accept(char expected) {
        boolean found = position < end && data[position] == expected;
        position += found ? 1 : 0;
        return found;
    }

    /** Reads a sign, and returns 1 or -1 for it, or 0 if there is none. */
    int sign() {
        if (accept('-')) {
            return -1;
        }
        return accept('+') ? 1 : 0;
    }

    int digit() {
        return data[position++] - '0';
    }

    /** Reads up to {@code maxDigits} digits, and returns their value, or -1 if there are none. */
    long number(int maxDigits) {
        long value = atDigit() ? 0 : -1;
        for (int i = 0; i < maxDigits && atDigit(); i++) {
            value = 10 * value + digit();
        }
        return value;
    }

    /** Reads all that is left. */
    String rest() {
        String rest = new String(data, position, end - position, StandardCharsets.UTF_8);
        position = end;
        return rest;
    }
}
