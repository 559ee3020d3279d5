package dev.sheaf.exec.function.scalar.text;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.regex.RegexMatcher;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;

/** Computes a row of {@code regexp_replace}. */
final class RegexReplace implements Kernels.RowFunction {
    private final RowPatterns patterns;
    private final MemoryReservation memory;
    private byte[] replaced = {};
    private int length;

    RegexReplace(RowPatterns patterns, MemoryReservation memory) {
        this.patterns = patterns;
        this.memory = memory;
    }

    @Override
    public void apply(FlatVector[] arguments, int row, FlatVector result) {
        Text text = Text.at(arguments[0], row);
        RegexMatcher matcher = patterns.matcher(arguments, row);
        length = 0;
        int copied = text.start();
        for (boolean found = matcher.find(); found; found = patterns.isGlobal() && matcher.find()) {
            append(text.data(), copied, matcher.start(0));
            expand(Text.at(arguments[2], row), matcher, text.data());
            copied = matcher.end(0);
        }
        append(text.data(), copied, text.end());
        ((BytesVector) result).set(row, replaced, 0, length);
    }

    /** A backslash and a digit is a group, {@code \&} the whole match, and two backslashes are one. */
    private void expand(Text replacement, RegexMatcher match, byte[] matched) {
        byte[] template = replacement.data();
        int copied = replacement.start();
        int at = copied;
        while (at + 1 < replacement.end()) {
            int escaped = template[at] == '\\' ? template[at + 1] : ' ';
            at++;
            if (escaped == '\\') {
                append(template, copied, at);
                copied = ++at;
            } else if (escaped == '&' || (escaped >= '0' && escaped <= '9')) {
                append(template, copied, at - 1);
                copied = ++at;
                int group = escaped == '&' ? 0 : escaped - '0';
                if (group <= match.regex().groupCount()) {
                    append(matched, match.start(group), match.end(group));
                }
            }
        }
        append(template, copied, replacement.end());
    }

    private void append(byte[] data, int from, int to) {
        if (from == to) {
            return;
        }
        long needed = (long) length + to - from;
        if (needed > replaced.length) {
            TextLength.check(needed);
            replaced = memory.grow(replaced, needed);
        }
        System.arraycopy(data, from, replaced, length, to - from);
        length += to - from;
    }
}
