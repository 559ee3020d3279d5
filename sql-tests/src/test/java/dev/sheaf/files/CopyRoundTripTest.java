package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code COPY ... FROM} undoes {@code COPY ... TO}. */
class CopyRoundTripTest extends FilesFixture {
    @ParameterizedTest
    @ValueSource(strings = {"csv", "csv.zst", "tsv.zst", "parquet", "jsonl", "json.zst", "arrow", "arrows"})
    void everyTypeLoadsAgain(String extension) {
        run("""
                CREATE TABLE every AS SELECT true AS yes, (-128)::TINYINT AS tiny, 9223372036854775807 AS big,
                    0.1::REAL AS single, -1e-300 AS small, 'nan'::DOUBLE AS nan, '-inf'::REAL AS low,
                    1234567890123456789012345678.0123456789 AS wide, '' AS empty, ' NULL ' AS word, '007' AS code,
                    '2025-04-03T01:02:03Z' AS iso, 'a\\x00\\xFF'::BLOB AS bytes, ''::BLOB AS none, DATE '0001-01-01' AS day,
                    TIME '23:59:59.000001' AS clock, TIMESTAMP '9999-12-31 23:59:59.999999' AS stamp,
                    '2025-04-03 01:02:03.123456789'::TIMESTAMP_NS AS nanos, TIMESTAMPTZ '2025-04-03 01:02:03+05' AS instant,
                    INTERVAL '1 month 2 days 3.004 seconds' AS span, ['a,b', '', 'NULL', NULL] AS list, []::INT[] AS nothing,
                    {'x': 1.50, 'y': [DATE '2025-04-03'], 'z': 'it''s'} AS struct;
                INSERT INTO every (yes) VALUES (NULL);
                CREATE TABLE back AS FROM every LIMIT 0""");
        run("COPY every TO '@/t." + extension + "'; COPY back FROM '@/t." + extension + "'");
        assertThat(rows("FROM back")).isEqualTo(rows("FROM every"));
        assertThat(rows("SELECT count(*) FROM (FROM every EXCEPT FROM back)")).isEqualTo("0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FORMAT parquet",
                "FORMAT csv, COMPRESSION zstd",
                "FORMAT json",
                "FORMAT arrow",
                "FORMAT parquet, WRITE_PARTITION_COLUMNS",
                "FORMAT csv, WRITE_PARTITION_COLUMNS",
                "FORMAT csv, WRITE_PARTITION_COLUMNS, HEADER false",
                "FORMAT json, WRITE_PARTITION_COLUMNS"
            })
    void partitionsLoadAgain(String options) {
        run("""
                CREATE TABLE t (id INTEGER, note VARCHAR, amount DECIMAL(8,2), sold DATE);
                INSERT INTO t VALUES (1, 'a,"b"', -1.5, '2025-04-03'), (NULL, NULL, NULL, NULL), (4, 'NULL', 1, NULL),
                    (5, '02', 2, NULL), (6, '', 3, NULL);
                CREATE TABLE loaded AS FROM t LIMIT 0""");
        run("COPY t TO '@/out' (PARTITION_BY (sold, note), " + options + "); COPY loaded FROM '@/out'");
        assertThat(rows("SELECT *, note IS NULL FROM loaded ORDER BY id"))
                .isEqualTo(rows("SELECT *, note IS NULL FROM t ORDER BY id"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv.zst", "jsonl.zst"})
    void zstdTextIsCompressedAndItsDamageIsNoticed(String extension) throws IOException {
        run("COPY (FROM range(5000) t(i)) TO '@/t." + extension + "'");
        byte[] frame = Files.readAllBytes(folder.resolve("t." + extension));
        assertThat(frame).startsWith(0x28, 0xB5, 0x2F, 0xFD);
        assertThat(rows("SELECT sum(i) FROM '@/t." + extension + "'")).isEqualTo("12497500");

        write("cut." + extension, Arrays.copyOf(frame, frame.length - 9));
        assertFails("FROM '@/cut." + extension + "'").hasMessageContainingAll("cut.", "zstd data");
    }
}
