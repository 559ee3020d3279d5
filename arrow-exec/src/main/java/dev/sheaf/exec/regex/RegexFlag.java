package dev.sheaf.exec.regex;

import java.util.List;
import java.util.stream.Stream;

/** A mode of matching. A pattern can also switch it by its letter, as in {@code (?i)}. */
public enum RegexFlag {
    IGNORE_CASE('i'),
    /** {@code ^} and {@code $} match at each line. */
    MULTILINE('m'),
    /** A dot matches a line break too. */
    DOT_ALL('s'),
    /** {@code x*} and {@code x*?} change places. */
    UNGREEDY('U');

    private final char letter;

    RegexFlag(char letter) {
        this.letter = letter;
    }

    static List<RegexFlag> of(String letters) {
        return Stream.of(values())
                .filter(flag -> letters.indexOf(flag.letter) >= 0)
                .toList();
    }
}
