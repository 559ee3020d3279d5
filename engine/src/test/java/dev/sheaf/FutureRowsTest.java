package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that are later than the session's clock. Times are in seconds since 1970. */
class FutureRowsTest {
    private static final long FAR = 7_000_000_000L;
    private static final String SUMMARY =
            "; CREATE SUMMARY s EVERY INTERVAL '10 seconds' RETAIN INTERVAL '1 hour' AS SELECT count(*) AS n FROM m";

    private final AtomicLong clock = new AtomicLong(100);
    private final Session session = Sheaf.open(() -> Instant.ofEpochSecond(clock.get()));

    @AfterEach
    void close() {
        session.close();
    }

    private void insert(long... seconds) {
        session.execute(Arrays.stream(seconds)
                .mapToObj(second -> "(TIMESTAMP '1970-01-01' + INTERVAL '" + second + " seconds')")
                .collect(Collectors.joining(", ", "INSERT INTO m VALUES ", "")));
    }

    private List<String> column(String sql) {
        return session.sql(sql).execute().toList().stream()
                .map(row -> row.getString(0))
                .toList();
    }

    private List<String> windows() {
        return column("SELECT epoch(window_end)::BIGINT || ':' || n FROM s ORDER BY window_end");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP_NS"})
    void eachMovesTheTimeOnlyWhenTheClockReachesIt(String type) {
        session.execute("CREATE STREAM m (ts " + type + ")" + SUMMARY);
        insert(FAR);
        insert(125, 1, 115, 11, FAR, 105, 105);
        insert(12, 21);
        assertThat(windows()).containsExactly("10:1", "20:2");
        clock.set(115);
        assertThat(windows()).containsExactly("10:1", "20:2", "30:1", "110:2");
        insert(114);
        clock.set(1000);
        assertThat(windows()).endsWith("110:2", "120:2");
        clock.set(0);
        assertThat(windows()).endsWith("120:2");
        assertThat(column("SELECT late_rows FROM summary_status()")).containsExactly("0");
        clock.set(FAR + 1);
        insert(FAR + 1);
        assertThat(windows()).containsExactly(FAR + ":2");
    }

    @Test
    void oneInTheFolderDoesNoHarmAfterARestart(@TempDir Path folder) {
        String script = "CREATE STREAM m (ts TIMESTAMP) LOCATION '" + folder + "'" + SUMMARY;
        session.execute(script);
        insert(1, FAR, 11);
        session.execute("DROP SUMMARY s; DROP STREAM m;" + script);
        assertThat(windows()).containsExactly("10:1");
        assertThat(column("SELECT count(*) FROM m")).containsExactly("3");
    }

    @Test
    void withoutRawDataTheyStaySoThatNewRowsCanStillBeQueried() {
        session.execute("SET retain_raw_data = false; CREATE STREAM m (ts TIMESTAMP)" + SUMMARY);
        insert(1, FAR, 11);
        insert(15);
        assertThat(column("SELECT count(*) FROM m WHERE ts > '1970-01-01 00:00:11'"))
                .containsExactly("2");
        assertThat(windows()).containsExactly("10:1");
    }
}
