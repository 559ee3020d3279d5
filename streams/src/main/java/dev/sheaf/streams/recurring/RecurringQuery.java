package dev.sheaf.streams.recurring;

import dev.sheaf.exec.time.Timeline;
import dev.sheaf.sql.SqlStatement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A query that falls due at each multiple of its period, counted from 1970. */
public record RecurringQuery(String name, Duration period, SqlStatement query) {
    /** The last time that it fell due, which may be {@code now}. */
    Instant lastDue(Instant now) {
        long micros = now.getEpochSecond() * Timeline.MICROS_PER_SECOND + now.getNano() / Timeline.NANOS_PER_MICRO;
        return Instant.EPOCH.plus(micros - Math.floorMod(micros, periodMicros()), ChronoUnit.MICROS);
    }

    long periodMicros() {
        return period.toNanos() / Timeline.NANOS_PER_MICRO;
    }
}
