package dev.sheaf.exec.time;

import static java.util.Map.entry;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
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

    private static final Map<String, String> NAMES = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        ZoneId.getAvailableZoneIds().forEach(name -> NAMES.put(name, name));
    }

    private ZoneNames() {}

    public static @Nullable ZoneRules find(String name) {
        String known = NAMES.get(name);
        return known == null ? null : ZoneId.of(known).getRules();
    }

    /** As {@link #find}, for the name after a time of day, which may also be an abbreviation such as PDT. */
    public static @Nullable ZoneRules findAfterTime(String name) {
        Integer hours = HOURS_OF_ABBREVIATIONS.get(name.toUpperCase(Locale.ROOT));
        return hours == null ? find(name) : ZoneOffset.ofHours(hours).getRules();
    }

    public static ZoneRules named(String name) {
        ZoneRules zone = find(name);
        if (zone == null) {
            throw new SheafException(
                    ErrorKind.DATA, "Unknown time zone \"" + name + "\"" + Suggestions.hint(name, NAMES.values()));
        }
        return zone;
    }

    /** The seconds that the zone's clocks are ahead of UTC at an instant. */
    public static int offsetAtInstant(ZoneRules zone, long epochSecond) {
        return zone.getOffset(Instant.ofEpochSecond(epochSecond)).getTotalSeconds();
    }

    /** The offset when the zone's clocks show a time. One that they skip or repeat is read as the later instant. */
    public static int offsetAtWallClock(ZoneRules zone, long localSecond) {
        LocalDateTime local = LocalDateTime.ofEpochSecond(localSecond, 0, ZoneOffset.UTC);
        ZoneOffsetTransition change = zone.getTransition(local);
        if (change == null) {
            return zone.getOffset(local).getTotalSeconds();
        }
        return (change.isGap() ? change.getOffsetBefore() : change.getOffsetAfter()).getTotalSeconds();
    }
}
