package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.stream.IntStream;
import org.apache.arrow.vector.PeriodDuration;
import org.junit.jupiter.api.Test;

class RowTest extends SessionFixture {
    private Row select(String columns) {
        return session.sql("SELECT " + columns).execute().toList().getFirst();
    }

    @Test
    void givesEachTypeItsJavaClass() {
        Row row = select("""
                NULL, true, 1::TINYINT, 2::SMALLINT, 3, 4::BIGINT, 5.50, 6.5::REAL, 7.5::DOUBLE, 'é',
                DATE '2024-02-29', TIME '01:02:03.000004', TIMESTAMP '1969-12-31 23:59:59.5',
                TIMESTAMPTZ '2024-01-01 01:00:00+01', INTERVAL '14 months 2 days 3 seconds'""");
        assertThat(IntStream.range(0, row.size()).mapToObj(row::get))
                .containsExactly(
                        null,
                        true,
                        (byte) 1,
                        (short) 2,
                        3,
                        4L,
                        new BigDecimal("5.50"),
                        6.5f,
                        7.5,
                        "é",
                        LocalDate.of(2024, 2, 29),
                        LocalTime.parse("01:02:03.000004"),
                        LocalDateTime.parse("1969-12-31T23:59:59.5"),
                        OffsetDateTime.parse("2024-01-01T00:00Z"),
                        new PeriodDuration(Period.of(0, 14, 2), Duration.ofSeconds(3)));
    }

    @Test
    void convertsOnRequest() {
        Row row = select("3.00 AS whole, TIMESTAMP '2024-01-01 10:00:00' AS moment");
        assertThat(row.getLong("WHOLE")).isEqualTo(3);
        assertThat(row.getDouble("whole")).isEqualTo(3.0);
        assertThat(row.get("moment", Instant.class)).isEqualTo(Instant.parse("2024-01-01T10:00:00Z"));
        assertThat(row.getString("moment")).isEqualTo("2024-01-01 10:00:00");
    }

    @Test
    void refusesAConversionThatWouldChangeTheValue() {
        Row row = select("2.5, 3000000000, NULL::INTEGER, 'NaN'::DOUBLE, DATE '2024-01-01'");
        assertFails(ErrorKind.DATA, "2.5 as Long", () -> row.getLong(0));
        assertFails(ErrorKind.DATA, "3000000000 as Integer", () -> row.get(1, Integer.class));
        assertFails(ErrorKind.DATA, "NULL as Long", () -> row.getLong(2));
        assertFails(ErrorKind.DATA, "NaN as Long", () -> row.getLong(3));
        assertFails(ErrorKind.DATA, "DATE", () -> row.getDouble(4));
    }

    @Test
    void prefersTheNameInTheSameCase() {
        Row row = select("1 AS \"id\", 2 AS \"ID\"");
        assertThat(row.get("ID")).isEqualTo(2);
        assertThat(row.get("Id")).isEqualTo(1);
        assertFails(ErrorKind.NAME, "[id, ID]", () -> row.get("key"));
    }
}
