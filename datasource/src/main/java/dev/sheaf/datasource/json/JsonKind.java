package dev.sheaf.datasource.json;

import dev.sheaf.exec.type.DataType;
import java.util.Arrays;
import java.util.List;

/** What one JSON value is, as finely as the choice of a type needs. A set of kinds is an int of their bits. */
enum JsonKind {
    BOOLEAN,
    INTEGER,
    /** A whole number that needs more than 64 bits. */
    BIG_INTEGER,
    /** Goes with either of those, for a number that a DOUBLE would change. */
    BEYOND_DOUBLE,
    FRACTION,
    /** The string NaN, Infinity or -Infinity, which is how standard JSON carries those numbers. */
    NOT_FINITE,
    DATE,
    TIME,
    TIMESTAMP,
    /** With more than six decimals. */
    TIMESTAMP_NS,
    /** Goes with either of those, for a year that nanoseconds do not reach. */
    BEYOND_NANOSECONDS,
    TIMESTAMPTZ,
    /** Any other string, and a number that no type holds. */
    TEXT,
    ARRAY,
    OBJECT;

    /** The types of values that are not nested, the narrowest first, each with the kinds that it holds. */
    private static final List<Holder> HOLDERS = List.of(
            new Holder(DataType.BOOLEAN, setOf(BOOLEAN)),
            new Holder(DataType.BIGINT, setOf(INTEGER, BEYOND_DOUBLE)),
            new Holder(DataType.decimal(DataType.MAX_PRECISION, 0), setOf(INTEGER, BIG_INTEGER, BEYOND_DOUBLE)),
            new Holder(DataType.DOUBLE, setOf(INTEGER, BIG_INTEGER, FRACTION, NOT_FINITE)),
            new Holder(DataType.DATE, setOf(DATE)),
            new Holder(DataType.TIME, setOf(TIME)),
            new Holder(DataType.TIMESTAMP, setOf(TIMESTAMP, BEYOND_NANOSECONDS)),
            new Holder(DataType.TIMESTAMP_NS, setOf(TIMESTAMP, TIMESTAMP_NS)),
            new Holder(DataType.TIMESTAMPTZ, setOf(TIMESTAMPTZ)));

    private static final int STRINGS =
            setOf(NOT_FINITE, DATE, TIME, TIMESTAMP, TIMESTAMP_NS, BEYOND_NANOSECONDS, TIMESTAMPTZ, TEXT);

    private record Holder(DataType type, int kinds) {}

    @SuppressWarnings("EnumOrdinal") // As in an EnumSet, the bits are never stored.
    int bit() {
        return 1 << ordinal();
    }

    boolean isIn(int kinds) {
        return (kinds & bit()) != 0;
    }

    /** The narrowest type that holds values of all these kinds, which is VARCHAR if no other does. */
    static DataType scalarType(int kinds) {
        if (kinds != 0 && kinds != NOT_FINITE.bit()) {
            for (Holder holder : HOLDERS) {
                if ((kinds & ~holder.kinds()) == 0) {
                    return holder.type();
                }
            }
        }
        return DataType.VARCHAR;
    }

    static int heldBy(DataType type) {
        return HOLDERS.stream()
                .filter(holder -> holder.type().equals(type))
                .mapToInt(Holder::kinds)
                .sum();
    }

    /** Whether values of these kinds have no type in common, so that some can be read only as their JSON. */
    static boolean areMixed(int kinds) {
        return kinds != ARRAY.bit()
                && kinds != OBJECT.bit()
                && (kinds & ~STRINGS) != 0
                && scalarType(kinds).equals(DataType.VARCHAR);
    }

    private static int setOf(JsonKind... kinds) {
        return Arrays.stream(kinds).mapToInt(JsonKind::bit).sum();
    }
}
