package dev.sheaf.exec.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeZoneTest {
    private static final long MICROS = 1_000_000;

    /** Around every change, in the table and on either side of it. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "America/New_York",
                "Australia/Lord_Howe",
                "Pacific/Apia",
                "Africa/Casablanca",
                "America/St_Johns",
                "Asia/Manila"
            })
    void agreesWithTheJdk(String name) {
        TimeZone zone = ZoneNames.named(name);
        ZoneId id = ZoneId.of(name);
        ZoneOffsetTransition change = id.getRules().nextTransition(Instant.parse("1700-01-01T00:00:00Z"));
        while (change != null && change.getDateTimeAfter().getYear() < 2210) {
            for (long step : new long[] {-86_400, -3601, -3600, -1, 0, 1, 1800, 3599, 3600, 86_400}) {
                Instant instant = change.getInstant().plusSeconds(step);
                assertThat(zone.offsetAt(instant.getEpochSecond() * MICROS))
                        .isEqualTo(id.getRules().getOffset(instant).getTotalSeconds());
                LocalDateTime reading = change.getDateTimeBefore().plusSeconds(step);
                assertThat(zone.instant(reading.toEpochSecond(ZoneOffset.UTC) * MICROS))
                        .isEqualTo(reading.atZone(id).withLaterOffsetAtOverlap().toEpochSecond() * MICROS);
            }
            change = id.getRules().nextTransition(change.getInstant());
        }
    }
}
