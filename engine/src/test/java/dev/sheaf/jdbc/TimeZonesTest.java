package dev.sheaf.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The classes of {@code java.sql} in a JVM whose zone is not UTC. */
@Isolated
class TimeZonesTest extends ConnectionFixture {
    private static final Instant NOON = Instant.parse("2024-06-01T12:00:00Z");
    private static final Calendar TOKYO = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));

    private final TimeZone original = TimeZone.getDefault();

    @BeforeEach
    void moveToNewYork() throws SQLException {
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        statement.execute("CREATE TABLE e (zoned TIMESTAMPTZ, plain TIMESTAMP)");
    }

    @AfterEach
    void moveBack() {
        TimeZone.setDefault(original);
    }

    private void insert(String sql, Timestamp value, Calendar calendar) throws SQLException {
        PreparedStatement insert = connection.prepareStatement(sql);
        insert.setTimestamp(1, value, calendar);
        insert.setTimestamp(2, value, calendar);
        insert.executeUpdate();
    }

    /** The two in November are the same hour on New York's clocks. */
    @ParameterizedTest
    @CsvSource({
        "America/New_York, 2024-11-03T05:30:00Z",
        "America/New_York, 2024-11-03T06:30:00Z",
        "Asia/Kathmandu, 1969-12-31T23:59:59.999999Z",
        "Australia/Lord_Howe, 2024-01-01T00:00:00Z",
        "Pacific/Kiritimati, 2024-06-01T12:00:00Z"
    })
    void eachColumnGetsItsOwnReadingOfATimestamp(ZoneId zone, Instant instant) throws SQLException {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        Timestamp value = Timestamp.from(instant);
        insert("INSERT INTO e VALUES (?, ?)", value, null);
        insert("INSERT INTO e SELECT ?, ?", value, null);
        ResultSet row = firstRow("SELECT DISTINCT * FROM e");
        assertThat(row.getObject(1, Instant.class)).isEqualTo(instant);
        assertThat(row.getTimestamp(1)).isEqualTo(value);
        assertThat(row.getObject(2, LocalDateTime.class)).isEqualTo(LocalDateTime.ofInstant(instant, zone));
        assertThat(answer("SELECT count(*) FROM e WHERE zoned = ? AND plain = ?", value, value))
                .isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "X = $1",
                "$1 IN (X)",
                "X IN ($1, NULL)",
                "X BETWEEN $1 AND $1",
                "X = coalesce($1, X)",
                "X = CASE WHEN true THEN $1 END",
                "X + INTERVAL 1 DAY = $1 + INTERVAL 2 DAY - INTERVAL 1 DAY",
                "X - $1 = INTERVAL 0 DAY",
                "X = greatest($1, X - INTERVAL 9 DAY)",
                "date_diff('hour', X, $1) = 0"
            })
    void aParameterMeetsEitherTypeInAnyExpression(String condition) throws SQLException {
        insert("INSERT INTO e VALUES (?, ?)", Timestamp.from(NOON), null);
        String count = "SELECT count(*) FROM e WHERE ";
        assertThat(answer(count + condition.replace("X", "plain"), Timestamp.from(NOON)))
                .isEqualTo("1");
        assertThat(answer(count + condition.replace("X", "zoned"), Timestamp.from(NOON)))
                .isEqualTo("1");
        // As from Instant.now(). Nanoseconds must not turn the comparison into one of wall clocks.
        assertThat(answer(count + condition.replace("X", "zoned"), Timestamp.from(NOON.plusNanos(7))))
                .isEqualTo("1");
    }

    @Test
    void aCalendarGivesTheZoneInPlaceOfTheJvms() throws SQLException {
        insert("INSERT INTO e VALUES (?, ?)", Timestamp.from(NOON), TOKYO);
        ResultSet row = firstRow("FROM e");
        assertThat(row.getString(1)).isEqualTo("2024-06-01 12:00:00+00");
        assertThat(row.getString(2)).isEqualTo("2024-06-01 21:00:00");
        assertThat(row.getTimestamp(2, TOKYO).toInstant()).isEqualTo(NOON);
        Calendar buddhist = Calendar.getInstance(TOKYO.getTimeZone(), Locale.of("th", "TH"));
        assertThat(row.getTimestamp(2, buddhist).toInstant()).isEqualTo(NOON);
    }

    @Test
    void updatesCastsAndArraysKeepTheInstant() throws SQLException {
        Timestamp noon = Timestamp.from(NOON);
        statement.execute("INSERT INTO e VALUES (NULL, NULL)");
        PreparedStatement update = connection.prepareStatement("UPDATE e SET zoned = ?, plain = ?");
        update.setObject(1, noon, Types.TIMESTAMP);
        update.setObject(2, noon);
        update.executeUpdate();
        assertThat(answer("SELECT zoned || ' ' || plain FROM e"))
                .isEqualTo("2024-06-01 12:00:00+00 2024-06-01 08:00:00");
        assertThat(answer("SELECT ?::TIMESTAMPTZ", noon)).isEqualTo("2024-06-01 12:00:00+00");
        assertThat(answer("FROM generate_series(?, now(), INTERVAL 1 YEAR)", noon))
                .isEqualTo("2024-06-01 12:00:00+00");
        assertThat(answer("SELECT ?", connection.createArrayOf("timestamptz", new Object[] {noon})))
                .contains("12:00:00+00");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM e, (SELECT ? AS p) s WHERE zoned = p",
                "WITH s AS (SELECT ? AS p), t AS (SELECT p AS q FROM s) SELECT count(*) FROM e JOIN t ON zoned = q AND plain = q",
                "WITH s(p) AS (VALUES (?)) SELECT count(*) FROM e WHERE zoned IN (SELECT p FROM s)",
                "WITH s AS (SELECT ? AS p) SELECT count(*) FROM e WHERE zoned - INTERVAL 1 HOUR = (SELECT max(p) - INTERVAL 1 HOUR FROM s)",
                "SELECT count(*) FROM (SELECT ? AS p) s WHERE EXISTS (SELECT 1 FROM e WHERE date_diff('minute', p, zoned) = 0)"
            })
    void aTimestampKeepsItsInstantAsAColumn(String sql) throws SQLException {
        insert("INSERT INTO e VALUES (?, ?)", Timestamp.from(NOON), null);
        assertThat(answer(sql, Timestamp.from(NOON))).isEqualTo("1");
        statement.execute("SET TimeZone = 'Asia/Tokyo'");
        assertThat(answer(sql, Timestamp.from(NOON))).isEqualTo("1");
    }

    @Test
    void theValuesOfOneColumnKeepOffsetsOfTheirOwn() throws SQLException {
        PreparedStatement insert =
                connection.prepareStatement("INSERT INTO e SELECT p, p FROM (SELECT ? AS p UNION ALL VALUES (?)) s");
        insert.setTimestamp(1, Timestamp.from(NOON));
        insert.setTimestamp(2, Timestamp.from(Instant.parse("2024-01-01T12:00:00Z")));
        insert.executeUpdate();
        assertThat(answer("SELECT string_agg(zoned || ' ' || hour(plain), ', ' ORDER BY zoned) FROM e"))
                .isEqualTo("2024-01-01 12:00:00+00 7, 2024-06-01 12:00:00+00 8");
    }

    @Test
    void textFollowsTheSessionAndInstantsDoNot() throws SQLException {
        statement.execute("SET TimeZone = 'Asia/Tokyo'");
        ResultSet row = firstRow("SELECT TIMESTAMPTZ '2024-06-01 12:00:00+00'");
        assertThat(row.getString(1)).isEqualTo("2024-06-01 21:00:00+09");
        assertThat(row.getTimestamp(1).toInstant()).isEqualTo(NOON);
    }

    @Test
    void aDateAndATimeOfAnInstantAreThoseOfTheZone() throws SQLException {
        ResultSet row =
                firstRow("SELECT TIMESTAMPTZ '2024-06-01 02:00:00+00', '2024-06-01 02:00:00+00', '2024-06-01 02:00'");
        for (int column = 1; column <= 2; column++) {
            assertThat(row.getDate(column)).isEqualTo(Date.valueOf("2024-05-31"));
            assertThat(row.getTime(column)).hasToString("22:00:00");
            assertThat(row.getDate(column, TOKYO).getTime())
                    .isEqualTo(Instant.parse("2024-05-31T15:00:00Z").toEpochMilli());
        }
        assertThat(row.getTimestamp(3)).isEqualTo(Timestamp.valueOf("2024-06-01 02:00:00"));
        assertThat(answer("SELECT ?::TIMESTAMPTZ", Date.valueOf("2024-06-01"))).isEqualTo("2024-06-01 04:00:00+00");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0001-01-01", "1500-03-01", "1850-01-01", "9999-12-31"})
    void aDistantDateKeepsItsDay(String day) throws SQLException {
        ResultSet row = firstRow("SELECT DATE '" + day + "'");
        assertThat(row.getDate(1)).hasToString(day);
        assertThat(row.getDate(1, Calendar.getInstance())).hasToString(day);
        PreparedStatement echo = connection.prepareStatement("SELECT ? AS day");
        echo.setDate(1, row.getDate(1, TOKYO), TOKYO);
        assertThat(texts(echo.executeQuery(), "day")).containsExactly(day);
    }
}
