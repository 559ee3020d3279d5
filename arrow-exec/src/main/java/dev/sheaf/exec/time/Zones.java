package dev.sheaf.exec.time;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Time zones by their IANA names, in any case. */
public final class Zones {
    private static final Map<String, String> NAMES = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        ZoneId.getAvailableZoneIds().forEach(name -> NAMES.put(name, name));
    }

    private Zones() {}

    public static @Nullable ZoneRules find(String name) {
        String known = NAMES.get(name);
        return known == null ? null : ZoneId.of(known).getRules();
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
