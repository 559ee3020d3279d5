package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every type, in a stored table and in one in memory. */
class StoredTypesTest extends FolderFixture {
    /** A type, and two values of it as text, in no promised order. */
    private record Sample(String type, String one, String other) {}

    private static final List<Sample> SAMPLES = List.of(
            new Sample("BOOLEAN", "false", "true"),
            new Sample("TINYINT", "-128", "127"),
            new Sample("SMALLINT", "-32768", "32767"),
            new Sample("INTEGER", "-2147483648", "2147483647"),
            new Sample("BIGINT", "-9223372036854775808", "9223372036854775807"),
            new Sample("DECIMAL(4,1)", "-999.9", "0.1"),
            new Sample("DECIMAL(18,3)", "-0.001", "999999999999999.999"),
            new Sample("DECIMAL(38,2)", "-999999999999999999999999999999999999.99", "1.28"),
            new Sample("REAL", "-0.0", "NaN"),
            new Sample("DOUBLE", "-Infinity", "0.1"),
            new Sample("DOUBLE", "NaN", "-0.0"),
            new Sample("DATE", "0001-01-01", "9999-12-31"),
            new Sample("TIME", "00:00:00", "23:59:59.999999"),
            new Sample("TIMESTAMP", "1969-12-31 23:59:59.999999", "9999-12-31 00:00:00"),
            new Sample("TIMESTAMP_NS", "1969-12-31 23:59:59.999999999", "2200-01-01 00:00:00.000000001"),
            new Sample("TIMESTAMPTZ", "1900-01-01 00:00:00+05", "2026-03-01 12:00:00.000001+02"),
            new Sample("INTERVAL", "-1 month 2 days -00:00:00.000001", "100 years 9 days 2000000 hours"),
            new Sample("INTERVAL", "10 days", "9 days"),
            new Sample("VARCHAR", "", "🙂".repeat(40)),
            new Sample("JSON", "{\"a\": [1, null]}", "null"),
            new Sample("ENUM('z', 'it''s', 'a')", "z", "a"),
            new Sample("VARCHAR COLLATE NOCASE", "a", "B"),
            new Sample("TIMESTAMP(3)", "2000-01-01 00:00:00.001", "1960-01-01"),
            new Sample("BLOB", "\\x00", "\\xFF".repeat(40)),
            new Sample("UUID", "00000000-0000-0000-0000-000000000001", "ffffffff-0000-0000-8000-000000000000"));

    private static String each(IntFunction<String> part) {
        return IntStream.range(0, SAMPLES.size()).mapToObj(part).collect(Collectors.joining(", "));
    }

    private static String value(int column, boolean isOther) {
        Sample sample = SAMPLES.get(column);
        return "'" + (isOther ? sample.other : sample.one) + "'::" + sample.type;
    }

    /** Each value has a file to itself, and so is its bounds. */
    private void fill(String layout) {
        String columns = "(id INTEGER, " + each(i -> "c" + i + " " + SAMPLES.get(i).type) + ")";
        run("CREATE TABLE t " + columns + layout);
        List<String> rows = List.of(
                "(1, " + each(i -> value(i, false)) + ")",
                "(2, " + each(i -> value(i, true)) + ")",
                "(3, " + each(_ -> "NULL") + ")");
        rows.forEach(row -> run("INSERT INTO t VALUES " + row));
        reopen();
        run("CREATE TEMP TABLE m " + columns + "; INSERT INTO m VALUES " + String.join(", ", rows));
    }

    private void assertSame(String query) {
        assertThat(rows(query.replace("@", "t"))).as(query).isEqualTo(rows(query.replace("@", "m")));
    }

    private void assertSameInEveryColumn() {
        assertSame("SELECT *, " + each(i -> "typeof(c" + i + ")") + " FROM @ ORDER BY id");
        assertSame("SELECT " + each(i -> "min(c%1$d), max(c%1$d), count(c%1$d)".formatted(i)) + " FROM @");
        for (String test : List.of("= %2$s", "> %2$s", "< %2$s", ">= %3$s", "<= %3$s", "IS NULL")) {
            assertSame("SELECT "
                    + each(i -> ("(SELECT sum(id) FROM @ WHERE c%1$d " + test + ")")
                            .formatted(i, value(i, false), value(i, true))));
        }
    }

    @Test
    void comeBackAndPruneAsTheyCompare() {
        fill("");
        assertSameInEveryColumn();
    }

    @Test
    void partitionAndSort() {
        fill(" PARTITIONED BY (" + each(i -> "c" + i) + ") SORTED BY (" + each(i -> "c" + i) + ")");
        assertSameInEveryColumn();
    }

    @Test
    void equalValuesWithDifferentTextsAreFoundInAnyBucket() {
        run("""
                CREATE TABLE t (s VARCHAR COLLATE NOCASE, i INTERVAL, n TINYINT)
                PARTITIONED BY (bucket(99, s), truncate(1, s), bucket(99, i), bucket(99, n));
                INSERT INTO t VALUES ('abc', '1 day', 1), ('ABC', '24 hours', 1), ('B', '2 days', 2)""");
        for (String filter : List.of("s = 'Abc'", "s < 'b'", "s IN ('aBc', 'x')", "i = INTERVAL '1 day'", "n = 1")) {
            assertThat(rows("SELECT count(*) FROM t WHERE " + filter))
                    .as(filter)
                    .isEqualTo("2");
        }
    }

    @Test
    void comeBackFromWithinListsStructsAndMaps() {
        String query = "SELECT "
                + each(i -> "[{'select': %1$s, 'a b': MAP([%2$s], [[%1$s, NULL]])}, NULL] AS c%3$d"
                        .formatted(value(i, false), value(i, true), i))
                + ", [] AS nothing, {'x': NULL} AS unknown";
        run("CREATE TABLE t AS " + query);
        reopen();
        run("CREATE TEMP TABLE m AS " + query);
        assertSame("SELECT *, typeof(nothing), typeof(unknown), " + each(i -> "typeof(c" + i + ")") + " FROM @");
    }

    @Test
    void areTheDefaultsOfAddedColumns() {
        String add = IntStream.range(0, SAMPLES.size())
                .mapToObj(i -> "ALTER TABLE @ ADD COLUMN c%d %s DEFAULT %s;"
                        .formatted(i, SAMPLES.get(i).type, value(i, i % 2 == 0)))
                .collect(Collectors.joining());
        run("CREATE TABLE t AS SELECT 1 AS id; BEGIN; " + add.replace("@", "t") + "COMMIT");
        reopen();
        run("CREATE TEMP TABLE m AS SELECT 1 AS id; " + add.replace("@", "m"));
        assertSameInEveryColumn();
    }
}
