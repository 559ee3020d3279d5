package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What batches of MIN/MAX, top-k and LIMIT queries really read, when the planner chooses what they share. */
class EarlyStopTest {
    private static final Pattern BYTES_READ = Pattern.compile("bytes_read=(\\d+)");

    private static Session session;

    /** Every row group holds large prices, but only in stores that no query asks for. Only {@code id} is clustered. */
    @BeforeAll
    static void createTables(@TempDir Path folder) {
        session = Sheaf.open();
        // Workers that run side by side read further parts before the first cutoff is known.
        session.set("threads", "1");
        session.set("column_cache", "off");
        session.execute("""
                CREATE TABLE source AS SELECT i AS id, i % 50 AS store, (i % 50) * 1000 + (i * 7919) % 997 AS price,
                  CASE WHEN i % 50 > 20 THEN NULL ELSE (i % 50) * 1000 + i % 991 END AS discount,
                  CAST(i % 50 AS DOUBLE) + (i % 89) / 100.0 AS weight, i % 3 AS region FROM range(100000) AS r(i);
                COPY source TO '@/sales.parquet' (ROW_GROUP_SIZE 2000);
                COPY source TO '@/regions' (FORMAT parquet, PARTITION_BY (region), ROW_GROUP_SIZE 2000);
                COPY source TO '@/sales.csv';
                CREATE VIEW sales AS FROM '@/sales.parquet';
                CREATE VIEW partitioned AS FROM '@/regions/*/*.parquet';
                CREATE VIEW exported AS FROM '@/sales.csv'""".replace("@", folder.toString())).close();
    }

    @AfterAll
    static void close() {
        session.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT max(price) FROM sales WHERE store <= #",
                "SELECT min(-price), max(id) FROM sales WHERE store <= #",
                "SELECT max(price) FILTER (WHERE store <= #) FROM sales",
                "SELECT max(price) FROM sales WHERE price < # * 1000",
                "SELECT max(weight) FROM sales WHERE store <> #",
                "SELECT max(price + store * #) FROM sales",
                "SELECT id, price FROM sales WHERE store <= # ORDER BY price DESC LIMIT 5",
                "SELECT id FROM sales WHERE store IN (#, 12) ORDER BY discount DESC NULLS FIRST LIMIT 5",
                "SELECT id FROM sales WHERE store >= # ORDER BY discount LIMIT 5 OFFSET 5",
                "SELECT id FROM sales ORDER BY store, price LIMIT #",
                "SELECT id FROM sales WHERE store = # AND price < store LIMIT 5",
                "SELECT max(id) FROM sales WHERE store = # AND price < store",
                "SELECT max(id) FROM sales WHERE id < 90000 - # * 2000 AND price < store",
                "SELECT max(price) FROM partitioned WHERE store <= #",
                "SELECT id FROM partitioned WHERE region > 0 AND store <= # ORDER BY price DESC LIMIT 5",
                "SELECT id FROM partitioned WHERE store = # AND price < store LIMIT 5"
            })
    void queriesThatCannotStopEarlyReadTheirTableAboutOnce(String query) {
        String script = tenOf(query);
        assertThat(bytesRead("auto", script)).isPositive().isLessThanOrEqualTo(2 * bytesRead("always", script));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM exported WHERE store <= # ORDER BY price DESC LIMIT 5",
                "SELECT id FROM exported WHERE store = # AND price < store LIMIT 5"
            })
    void aTableWithoutStatisticsIsScannedOnce(String query) {
        session.set("sharing", "auto");
        assertThat(session.explainAll(tenOf(query), ExplainMode.TEXT)).containsOnlyOnce("CsvScanExec");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT max(id) FROM sales WHERE store <= #",
                "SELECT min(id), max(id) FROM sales WHERE store = #",
                "SELECT max(id + #) FROM sales",
                "SELECT max(price + #) FROM sales",
                "SELECT price FROM sales ORDER BY id DESC LIMIT #",
                "SELECT price FROM sales WHERE store <= # ORDER BY id DESC, price LIMIT 2",
                "SELECT id FROM sales LIMIT #",
                "SELECT id FROM sales WHERE store <= # LIMIT 2",
                "SELECT max(id) FROM partitioned WHERE region = 1 AND store <= #"
            })
    void queriesThatCanStopEarlyStillDoBesideAFullScan(String query) {
        String table = query.contains("partitioned") ? "partitioned" : "sales";
        long whole = bytesRead("off", "SELECT sum(id), sum(store), sum(price) FROM " + table);
        String other = "SELECT sum(store) FROM " + table;
        assertThat(bytesRead("auto", tenOf(query) + ";" + other) - bytesRead("off", other))
                .isLessThan(whole / 4);
    }

    @Test
    void queriesThatStopInTheSameRowGroupReadItOnce() {
        String script = tenOf("SELECT price FROM sales WHERE store <= # ORDER BY id DESC LIMIT 2");
        assertThat(bytesRead("auto", script)).isLessThan(bytesRead("off", script) / 5);
    }

    private static String tenOf(String query) {
        return IntStream.rangeClosed(1, 10)
                .mapToObj(i -> query.replace("#", Integer.toString(i)))
                .collect(Collectors.joining(";"));
    }

    private static long bytesRead(String sharing, String script) {
        session.set("sharing", sharing);
        return BYTES_READ
                .matcher(session.explainAll(script, ExplainMode.ANALYZE))
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }
}
