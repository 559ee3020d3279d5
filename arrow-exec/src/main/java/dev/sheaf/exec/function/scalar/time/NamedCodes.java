package dev.sheaf.exec.function.scalar.time;

import static java.util.Map.entry;

import dev.sheaf.exec.function.kernel.KernelErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads PostgreSQL's time formats, such as {@code YYYY-MM-DD HH24:MI}. A format that is none of those, and has a
 * {@code %}, is one of {@code %} codes, which is what DataFusion's functions of the same names take.
 */
final class NamedCodes {
    /** A code comes before any other that it starts with. */
    private static final List<Map.Entry<String, TimeCode>> CODES = List.of(
            entry("YYYY", TimeCode.YEAR),
            entry("IYYY", TimeCode.ISO_YEAR),
            entry("YY(?!Y)", TimeCode.SHORT_YEAR),
            entry("MONTH", TimeCode.MONTH_NAME),
            entry("MON", TimeCode.SHORT_MONTH_NAME),
            entry("MM", TimeCode.MONTH),
            entry("DDD", TimeCode.DAY_OF_YEAR),
            entry("DD", TimeCode.DAY),
            entry("DAY", TimeCode.WEEKDAY_NAME),
            entry("DY", TimeCode.SHORT_WEEKDAY_NAME),
            entry("IW", TimeCode.ISO_WEEK),
            entry("ID(?!DD)", TimeCode.WEEKDAY_FROM_MONDAY),
            entry("Q", TimeCode.QUARTER),
            entry("HH24", TimeCode.HOUR),
            entry("HH(?:12)?", TimeCode.HOUR_OF_TWELVE),
            entry("MI", TimeCode.MINUTE),
            entry("SS(?!SS)", TimeCode.SECOND),
            entry("MS|FF3", TimeCode.MILLISECONDS),
            entry("US|FF6", TimeCode.MICROSECONDS),
            entry("[AP]M", TimeCode.HALF_OF_DAY),
            entry("TZH:TZM", TimeCode.FULL_OFFSET),
            entry("OF", TimeCode.OFFSET));

    /** Group 1 is the prefix against padding, and group i + 2 is code i. Then come quoted text, and a character that is no letter. */
    private static final Pattern PIECE = Pattern.compile(
            CODES.stream()
                    .map(code -> "(" + code.getKey() + ")")
                    .collect(Collectors.joining("|", "(FM)?(?:", ")|\"[^\"]*\"|[^A-Za-z]")),
            Pattern.CASE_INSENSITIVE);

    /** That of "September" and "Wednesday". */
    private static final int PADDED_NAME_LENGTH = 9;

    private NamedCodes() {}

    static TimeFormat forParsing(String format) {
        return forPrinting(format.strip()).checkedForParsing();
    }

    static TimeFormat forPrinting(String format) {
        var pieces = new ArrayList<TimeFormat.Piece>();
        Matcher piece = PIECE.matcher(format);
        for (int next = 0; next < format.length(); next = piece.end()) {
            if (!piece.region(next, format.length()).lookingAt()) {
                if (format.contains("%")) {
                    return TimeFormat.forPrinting(format);
                }
                throw KernelErrors.data(
                        "Unsupported code at position " + (next + 1) + " of the time format '" + format + "'");
            }
            add(piece, pieces);
        }
        return new TimeFormat(format, pieces);
    }

    private static void add(Matcher piece, List<TimeFormat.Piece> pieces) {
        for (int i = 0; i < CODES.size(); i++) {
            String written = piece.group(i + 2);
            if (written != null) {
                TimeCode code = CODES.get(i).getValue();
                boolean isPadded = piece.group(1) == null;
                boolean isWord = code.width == 0 && code != TimeCode.OFFSET && code != TimeCode.FULL_OFFSET;
                pieces.add(isWord ? word(code, written, isPadded) : new TimeFormat.Coded(code, isPadded));
                return;
            }
        }
        piece.group().replace("\"", "").chars().forEach(each -> pieces.add(new TimeFormat.Literal((char) each)));
    }

    /** A name takes the letter case of its code. */
    private static TimeFormat.Piece word(TimeCode code, String written, boolean isPadded) {
        int width = isPadded && (code == TimeCode.MONTH_NAME || code == TimeCode.WEEKDAY_NAME) ? PADDED_NAME_LENGTH : 0;
        return new TimeFormat.Word(code, name -> {
            String padded = name + " ".repeat(Math.max(0, width - name.length()));
            if (Character.isLowerCase(written.charAt(0))) {
                return padded.toLowerCase(Locale.ROOT);
            }
            return Character.isUpperCase(written.charAt(1)) ? padded.toUpperCase(Locale.ROOT) : padded;
        });
    }
}
