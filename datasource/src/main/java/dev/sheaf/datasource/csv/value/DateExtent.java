package dev.sheaf.datasource.csv.value;

import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;

/** What some dates and timestamps ask of their type. The extents of a column's parts add up to that of the whole. */
public final class DateExtent {
    /** TIMESTAMP_NS has every moment of this many days before and after 1970: from 1677 to 2262. */
    private static final long NANOSECOND_DAYS = Long.MAX_VALUE / Timeline.NANOS_PER_DAY - 1;

    private boolean clock;
    private boolean zone;
    private boolean offset;
    private boolean nanos;
    private boolean far;

    /** Takes in the value that {@code date} has just read. */
    public void include(DateText date) {
        clock |= date.hasTime();
        zone |= date.hasZone();
        offset |= date.offsetSeconds() != 0;
        nanos |= date.hasNanos();
        far |= isFar(date.epochDay(Convention.DAY_FIRST)) || isFar(date.epochDay(Convention.MONTH_FIRST));
    }

    private static boolean isFar(long epochDay) {
        return epochDay != DateText.NO_DAY && Math.abs(epochDay) > NANOSECOND_DAYS;
    }

    public void add(DateExtent other) {
        clock |= other.clock;
        zone |= other.zone;
        offset |= other.offset;
        nanos |= other.nanos;
        far |= other.far;
    }

    /** The narrowest that holds every value. Only text holds nanoseconds beside a far year or an offset from UTC. */
    public DataType type() {
        if (nanos) {
            return far || offset ? DataType.VARCHAR : DataType.TIMESTAMP_NS;
        }
        if (zone) {
            return DataType.TIMESTAMPTZ;
        }
        return clock ? DataType.TIMESTAMP : DataType.DATE;
    }
}
