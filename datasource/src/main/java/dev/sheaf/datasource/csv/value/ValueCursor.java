package dev.sheaf.datasource.csv.value;

import java.util.Arrays;

/** A position in one value, without the blanks around it. Reused from value to value. */
class ValueCursor {
    byte[] data = {};
    int position;
    int end;

    final void open(byte[] bytes, int from, int to) {
        data = bytes;
        position = from;
        end = to;
        while (end > position && isBlank(data[end - 1])) {
            end--;
        }
        skipBlanks();
    }

    final void skipBlanks() {
        while (position < end && isBlank(data[position])) {
            position++;
        }
    }

    final boolean atEnd() {
        return position == end;
    }

    final boolean atDigit() {
        return position < end && data[position] >= '0' && data[position] <= '9';
    }

    final boolean accept(int expected) {
        boolean found = position < end && data[position] == expected;
        position += found ? 1 : 0;
        return found;
    }

    final boolean accept(byte[] expected) {
        int to = Math.min(end, position + expected.length);
        boolean found = Arrays.equals(data, position, to, expected, 0, expected.length);
        position = found ? to : position;
        return found;
    }

    /** Accepts {@code word}, which is in lower case, in any case. */
    final boolean acceptWord(String word) {
        if (end - position < word.length()) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            if (Character.toLowerCase(data[position + i]) != word.charAt(i)) {
                return false;
            }
        }
        position += word.length();
        return true;
    }

    /** Reads a run of digits, and returns its value, or -1 if its length is out of range. */
    final int number(int minDigits, int maxDigits) {
        int start = position;
        int value = 0;
        while (atDigit() && position - start < maxDigits) {
            value = 10 * value + data[position++] - '0';
        }
        return position - start < minDigits ? -1 : value;
    }

    private static boolean isBlank(byte next) {
        return next == ' ' || next == '\t';
    }
}
