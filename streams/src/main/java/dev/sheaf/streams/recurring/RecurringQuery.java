package dev.sheaf.streams.recurring;

import dev.sheaf.exec.time.Timeline;
import dev.sheaf.sql.SqlStatement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A query that falls due at each multiple of its period, counted from 1970.
 *
 * @param stored null unless a database folder keeps it
 */
public record RecurringQuery(
        String name,
        Duration period,
        SqlStatement query,
        @Nullable Stored stored) {
    /** A query as a database folder has it. {@code schema} is its current one. It falls due only after {@code lastTurn}. */
    public record Stored(String id, String name, Duration period, String sql, String schema, Instant lastTurn) {}

    /** Whether it is an INSERT, and so needs no listener. */
    public boolean inserts() {
        return !query.isQuery();
    }

    /** The last time that it fell due, which may be {@code now}. */
    Instant lastDue(Instant now) {
        long micros = now.getEpochSecond() * Timeline.MICROS_PER_SECOND + now.getNano() / Timeline.NANOS_PER_MICRO;
        return Instant.EPOCH.plus(micros - Math.floorMod(micros, periodMicros()), ChronoUnit.MICROS);
    }

    long periodMicros() {
        return period.toNanos() / Timeline.NANOS_PER_MICRO;
    }
}
