package dev.sheaf.exec.function;

/** How a call depends on the session's time zone. Plans are built so that no call does: the zone becomes an argument. */
public sealed interface ZoneUse {
    ZoneUse NONE = new None();
    ZoneUse WALL_CLOCK = new WallClock();
    ZoneUse TEXT = new AsText();
    ZoneUse JSON = new AsJson();

    record None() implements ZoneUse {}

    /** It reads each TIMESTAMPTZ as the TIMESTAMP that the zone's clocks show. */
    record WallClock() implements ZoneUse {}

    /** It reads each value that holds a TIMESTAMPTZ as text. */
    record AsText() implements ZoneUse {}

    /** It reads each such value as JSON. */
    record AsJson() implements ZoneUse {}

    /** It is {@code function} of the same arguments, and then of the zone's name. */
    record Passed(String function) implements ZoneUse {}
}
