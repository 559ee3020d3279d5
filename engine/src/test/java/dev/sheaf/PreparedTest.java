package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PreparedTest extends SessionFixture {
    @Test
    void aValueIsNeverReadAsSql() {
        session.execute("CREATE TABLE note (text VARCHAR)");
        String hostile = "'); DROP TABLE note; -- ? $1";
        assertThat(session.prepare("INSERT INTO note VALUES (?)")
                        .execute(hostile)
                        .updateCount())
                .isOne();
        assertThat(texts(session.prepare("FROM note WHERE text = $1").execute(hostile)))
                .containsExactly("(" + hostile + ")");
    }

    @Test
    void eachValueHasItsOwnType() {
        Prepared echo = session.prepare("SELECT ?");
        Map<Object, String> types = Map.of(
                (short) 1,
                "SMALLINT",
                1L,
                "BIGINT",
                new BigDecimal("-12.50"),
                "DECIMAL(4,2)",
                0.1f,
                "REAL",
                LocalDate.of(1969, 12, 31),
                "DATE",
                LocalTime.of(1, 2, 3, 4000),
                "TIME",
                LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1000),
                "TIMESTAMP",
                LocalDateTime.of(2024, 2, 29, 0, 0, 0, 1),
                "TIMESTAMP_NS",
                Instant.parse("1969-12-31T23:59:59.5Z"),
                "TIMESTAMPTZ");
        types.forEach((value, type) -> {
            Result result = echo.execute(value);
            assertThat(result.columns().getFirst().type()).isEqualTo(type);
            assertThat((Object) result.toList().getFirst().get(0, value.getClass()))
                    .isEqualTo(value);
        });
    }

    @Test
    void queriesOfOneStatementKeepTheirValuesInABatch() {
        Prepared page = session.prepare("SELECT i FROM generate_series(1, ?) AS s(i) ORDER BY i DESC LIMIT ? OFFSET ?");
        try (Results results = session.executeAll(page.query(9, 2, 1), page.query(3, null, 2))) {
            assertThat(texts(results.get(0))).containsExactly("(8)", "(7)");
            assertThat(texts(results.get(1))).containsExactly("(1)");
        }
    }

    @Test
    void expressionsOfTheSameTextDifferByTheirValues() {
        Prepared signs =
                session.prepare("SELECT (SELECT i * ?) FROM generate_series(1, 2) AS s(i) ORDER BY (SELECT i * ?)");
        assertThat(texts(signs.execute(1, -1))).containsExactly("(2)", "(1)");
    }

    @Test
    void mistakesAreNamed() {
        Prepared echo = session.prepare("SELECT $2");
        assertFails(ErrorKind.INVALID, "takes 2, but got 1", () -> echo.execute(1));
        assertFails(ErrorKind.UNSUPPORTED, "Locale has no SQL type", () -> echo.execute(1, Locale.ROOT));
        assertFails(ErrorKind.UNSUPPORTED, "38 digits", () -> echo.execute(1, new BigDecimal("1e38")));
        assertFails(ErrorKind.DATA, "out of range for DATE", () -> echo.execute(1, LocalDate.MAX));
        assertFails(ErrorKind.INVALID, "exactly one statement", () -> session.prepare("SELECT 1; SELECT 2"));
        assertFails(
                ErrorKind.INVALID,
                "view cannot have parameters",
                () -> session.prepare("CREATE VIEW v AS SELECT ?").execute(1));
    }
}
