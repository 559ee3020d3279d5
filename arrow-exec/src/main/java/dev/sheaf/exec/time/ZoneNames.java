package dev.sheaf.exec.time;

import static java.util.Map.entry;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Time zones by their IANA names, in any case. */
public final class ZoneNames {
    /** No name is longer. */
    public static final int MAX_NAME_LENGTH = 40;

    /** Those of RFC 822, and others that mean one offset everywhere. BST and IST, for example, do not. */
    private static final Map<String, Integer> HOURS_OF_ABBREVIATIONS = Map.ofEntries(
            entry("Z", 0),
            entry("UT", 0),
            entry("EST", -5),
            entry("EDT", -4),
            entry("CST", -6),
            entry("CDT", -5),
            entry("MST", -7),
            entry("MDT", -6),
            entry("PST", -8),
            entry("PDT", -7),
            entry("AKST", -9),
            entry("AKDT", -8),
            entry("HST", -10),
            entry("WEST", 1),
            entry("CEST", 2),
            entry("EEST", 3),
            entry("JST", 9),
            entry("KST", 9),
            entry("AEST", 10),
            entry("AEDT", 11),
            entry("NZST", 12),
            entry("NZDT", 13));

    /** East is positive, as in ISO 8601 and in DuckDB. */
    private static final Pattern OFFSET = Pattern.compile("(?i)(?:UTC|GMT)?([+-])(\\d{1,2})(?::?([0-5]\\d))?");

    private static final Map<String, String> NAMES = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private static final Map<String, TimeZone> LOADED = new ConcurrentHashMap<>();

    static {
        ZoneId.getAvailableZoneIds().forEach(name -> NAMES.put(name, name));
    }

    private ZoneNames() {}

    /** By its IANA name, or by an abbreviation such as PDT, which is one offset all year. */
    public static @Nullable TimeZone findByName(String name) {
        String upperCase = name.toUpperCase(Locale.ROOT);
        Integer hours = HOURS_OF_ABBREVIATIONS.get(upperCase);
        if (hours != null) {
            return load(upperCase, ZoneOffset.ofHours(hours));
        }
        String known = NAMES.get(name);
        return known == null ? null : load(known, ZoneId.of(known));
    }

    /** By a name, or by an offset such as {@code +05:30} or {@code UTC-3}. */
    public static TimeZone named(String name) {
        Matcher offset = OFFSET.matcher(name);
        if (offset.matches()) {
            int minutes = 60 * Integer.parseInt(offset.group(2))
                    + Integer.parseInt(Objects.requireNonNullElse(offset.group(3), "0"));
            if (60 * minutes <= ZoneOffset.MAX.getTotalSeconds()) {
                int seconds = (offset.group(1).equals("-") ? -60 : 60) * minutes;
                return load(TimeZone.offsetText(seconds), ZoneOffset.ofTotalSeconds(seconds));
            }
        }
        TimeZone zone = findByName(name);
        if (zone == null) {
            throw new SheafException(
                    ErrorKind.DATA, "Unknown time zone \"" + name + "\"" + Suggestions.hint(name, NAMES.values()));
        }
        return zone;
    }

    private static TimeZone load(String name, ZoneId id) {
        return LOADED.computeIfAbsent(name, _ -> new TimeZone(name, id.getRules()));
    }
}
