package dev.sheaf.exec.function.scalar.time;

import static java.util.Map.entry;

import dev.sheaf.exec.function.kernel.KernelErrors;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Translates PostgreSQL's time formats, such as {@code YYYY-MM-DD HH24:MI}, to {@link TimeFormat}'s codes. */
final class NamedCodes {
    /** A code comes before any other that it starts with. */
    private static final List<Map.Entry<String, String>> CODES = List.of(
            entry("YYYY", "%Y"),
            entry("IYYY", "%G"),
            entry("YY", "%y"),
            entry("FMMonth", "%B"),
            entry("Mon(?!th)", "%b"),
            entry("FMMM", "%-m"),
            entry("MM", "%m"),
            entry("DDD", "%j"),
            entry("FMDD", "%-d"),
            entry("DD", "%d"),
            entry("FMDay", "%A"),
            entry("Dy", "%a"),
            entry("IW", "%V"),
            entry("ID", "%u"),
            entry("HH24", "%H"),
            entry("HH(?:12)?", "%I"),
            entry("MI", "%M"),
            entry("SS(?!SS)", "%S"),
            entry("MS", "%g"),
            entry("US", "%f"),
            entry("(?-i:[AP]M)", "%p"));

    /** Group i is code i, counting from 1. Then come quoted text, and a character that is no letter. */
    private static final Pattern PIECE = Pattern.compile(CODES.stream()
            .map(code -> "(" + (code.getKey().matches(".*(Mon|Dy|Day).*") ? "" : "(?i)") + code.getKey() + ")")
            .collect(Collectors.joining("|", "", "|\"[^\"]*\"|[^A-Za-z]")));

    private NamedCodes() {}

    static String translate(String format) {
        var codes = new StringBuilder();
        Matcher piece = PIECE.matcher(format);
        for (int next = 0; next < format.length(); next = piece.end()) {
            if (!piece.region(next, format.length()).lookingAt()) {
                throw KernelErrors.data(
                        "Unsupported code at position " + (next + 1) + " of the time format '" + format + "'");
            }
            codes.append(IntStream.range(0, CODES.size())
                    .filter(code -> piece.group(code + 1) != null)
                    .mapToObj(code -> CODES.get(code).getValue())
                    .findFirst()
                    .orElse(piece.group().replace("\"", "").replace("%", "%%")));
        }
        return codes.toString();
    }
}
