package dev.sheaf.xlsx;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a cell's format shows its number as. */
enum NumberFormat {
    PLAIN,
    DATE,
    TIME,
    TIMESTAMP,
    /** Elapsed time, as in {@code [h]:mm}. */
    DURATION;

    /** Quoted text, an escaped, padding or filling character, and brackets but those of elapsed time. */
    private static final Pattern DECORATION =
            Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|am/pm|a/p");

    /** The built-in formats of dates whose codes depend on the locale, in ECMA-376's numbering. */
    private static final int[][] LOCAL_DATES = {{27, 31}, {34, 36}, {50, 58}, {71, 74}, {81, 81}};

    private static final int[][] LOCAL_TIMES = {{32, 33}, {75, 76}};

    static NumberFormat of(int id, @Nullable String code) {
        if (code == null) {
            return isAmong(id, LOCAL_DATES) ? DATE : isAmong(id, LOCAL_TIMES) ? TIME : PLAIN;
        }
        String letters = DECORATION.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("");
        if (letters.contains("[")) {
            return DURATION;
        }
        boolean hasTime = letters.contains("h") || letters.contains("s");
        if (letters.contains("y") || letters.contains("d")) {
            return hasTime ? TIMESTAMP : DATE;
        }
        return hasTime ? TIME : letters.contains("m") ? DATE : PLAIN;
    }

    private static boolean isAmong(int id, int[][] ranges) {
        return Stream.of(ranges).anyMatch(range -> range[0] <= id && id <= range[1]);
    }
}
