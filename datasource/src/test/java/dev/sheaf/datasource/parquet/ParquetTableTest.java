package dev.sheaf.datasource.parquet;

import static dev.sheaf.datasource.parquet.TestColumn.optional;
import static dev.sheaf.datasource.parquet.TestColumn.plain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types, merged schemas, versions and estimates. */
class ParquetTableTest {
    @TempDir
    Path folder;

    private record Case(String sql, DataType type, Object value) {}

    @Test
    void readsTheTypesThatDuckDbWrites() throws SQLException {
        var uuid = "123e4567-e89b-12d3-a456-4266141740ff";
        var huge = new BigDecimal("-1234567890123456789012345678.0123456789");
        var instant = LocalDateTime.of(1969, 12, 31, 23, 59, 58, 123_000_000);
        List<Case> cases = List.of(
                new Case("(-128)::TINYINT", DataType.TINYINT, (byte) -128),
                new Case("(-32768)::SMALLINT", DataType.SMALLINT, (short) -32768),
                new Case("255::UTINYINT", DataType.SMALLINT, (short) 255),
                new Case("65535::USMALLINT", DataType.INTEGER, 65535),
                new Case("4294967295::UINTEGER", DataType.BIGINT, 4294967295L),
                new Case(
                        "18446744073709551615::UBIGINT",
                        DataType.decimal(20, 0),
                        new BigDecimal("18446744073709551615")),
                new Case("1.1::REAL", DataType.REAL, 1.1f),
                new Case("(-1.5)::DECIMAL(4,1)", DataType.decimal(4, 1), new BigDecimal("-1.5")),
                new Case("(-1.5)::DECIMAL(15,2)", DataType.decimal(15, 2), new BigDecimal("-1.50")),
                new Case("'" + huge + "'::DECIMAL(38,10)", DataType.decimal(38, 10), huge),
                new Case("DATE '1969-12-31'", DataType.DATE, instant.toLocalDate()),
                new Case("TIME '23:59:58.123'", DataType.TIME, instant.toLocalTime()),
                new Case("'" + instant + "'::TIMESTAMP_MS", DataType.TIMESTAMP, instant),
                new Case("'" + instant + "456789'::TIMESTAMP_NS", DataType.TIMESTAMP_NS, instant.plusNanos(456_789)),
                new Case("'" + instant + "+00'::TIMESTAMPTZ", DataType.TIMESTAMPTZ, instant.atOffset(ZoneOffset.UTC)),
                new Case("INTERVAL '14 months 3 days 1.5 seconds'", DataType.INTERVAL, new Interval(14, 3, 1_500_000)),
                new Case("'" + uuid + "'::UUID", DataType.UUID, java.util.UUID.fromString(uuid)),
                new Case("'b'::ENUM('a', 'b')", DataType.VARCHAR, "b"),
                new Case("'\\xFF\\x00'::BLOB", DataType.BLOB, "ff00"));
        String columns = IntStream.range(0, cases.size())
                .mapToObj(i -> "CASE WHEN range <> 1 THEN " + cases.get(i).sql + " END AS c" + i)
                .collect(Collectors.joining(", "));
        // With many rows the writer uses dictionaries, and with few it does not.
        for (int rows : new int[] {3, 3000}) {
            Path path = duckDb("SELECT " + columns + " FROM range(" + rows + ")");
            List<List<Object>> values = TestScan.ofAllFields(path).run();
            for (int i = 0; i < cases.size(); i++) {
                Case expected = cases.get(i);
                assertThat(TestScan.open(path).fields().get(i).type()).isEqualTo(expected.type);
                assertThat(values.get(i)).as(expected.sql).startsWith(expected.value, null, expected.value);
            }
        }
    }

    @Test
    void readsTheTypesThatDuckDbDoesNotWrite() throws IOException {
        var nanos = LogicalType.TIMESTAMP(new TimestampType(true, TimeUnit.NANOS(new NanoSeconds())));
        Path path = write(
                "rare",
                plain(
                        optional("half", Type.FIXED_LEN_BYTE_ARRAY)
                                .setType_length(2)
                                .setLogicalType(LogicalType.FLOAT16(new Float16Type())),
                        hex("00be")),
                plain(optional("legacy", Type.INT96), hex("e803000000000000" + "8d3d2500")),
                plain(optional("zoned", Type.INT64).setLogicalType(nanos), -1L),
                plain(optional("clock", Type.INT32).setConverted_type(ConvertedType.TIME_MILLIS), 61_001),
                plain(
                        optional("padded", Type.BYTE_ARRAY)
                                .setConverted_type(ConvertedType.DECIMAL)
                                .setPrecision(5),
                        hex("ff".repeat(19) + "85")),
                plain(optional("misfit", Type.DOUBLE).setConverted_type(ConvertedType.DATE), 0.5));

        assertThat(TestScan.ofAllFields(path).run().stream().map(List::getFirst))
                .containsExactly(
                        -1.5f,
                        LocalDateTime.of(1970, 1, 2, 0, 0, 0, 1000),
                        OffsetDateTime.parse("1969-12-31T23:59:59.999999Z"),
                        LocalTime.of(0, 1, 1, 1_000_000),
                        new BigDecimal(-123),
                        0.5);
    }

    @Test
    void aTimestampBeyondMicrosecondsIsAnError() throws IOException {
        Path path = write(
                "far",
                plain(
                        optional("at", Type.INT64).setConverted_type(ConvertedType.TIMESTAMP_MILLIS),
                        Long.MAX_VALUE / 2));
        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(TestScan.ofAllFields(path)::run)
                .withMessageContainingAll("far.parquet", "column 'at'", "out of range for TIMESTAMP");
    }

    @Test
    void flatColumnsAreFoundAmongTheLeavesOfNestedOnes() throws SQLException {
        ParquetTable table =
                TestScan.open(duckDb("SELECT {'id': 1, 'tags': [2]} AS box, 3 AS id, [4] AS list, 5 AS last"));

        assertThat(table.fields()).extracting(Field::name).containsExactly("box", "id", "list", "last");
        assertThat(new TestScan(table, 1, 3).run()).containsExactly(List.of(3), List.of(5));
        assertThat(new TestScan(table, 0, 2).run()).hasToString("[[{id=1, tags=[2]}], [[4]]]");
    }

    @Test
    void filesMergeByNameWithMissingColumnsNullAndTypesWidened() throws IOException {
        write("1", plain(optional("id", Type.INT32), -1, null), plain(optional("old", Type.BOOLEAN), true, false));
        write("2", plain(optional("new", Type.DOUBLE), 0.5), plain(optional("ID", Type.INT64), 1L << 40));
        write("3", new TestColumn(optional("id", Type.INT32), List.of(Encoding.RLE_DICTIONARY), List.of(7)));

        assertThat(TestScan.open(folder).fields())
                .containsExactly(
                        new Field("id", DataType.BIGINT),
                        new Field("old", DataType.BOOLEAN),
                        new Field("new", DataType.DOUBLE));
        assertThat(TestScan.ofAllFields(folder).run())
                .containsExactly(
                        Arrays.asList(-1L, null, 1L << 40, 7L),
                        Arrays.asList(true, false, null, null),
                        Arrays.asList(null, null, 0.5, null));
    }

    @Test
    void namesThatDifferInCaseWithinAFileStayApart() throws IOException {
        write("1", plain(optional("A", Type.INT32), 1));
        write("2", plain(optional("a", Type.INT32), 2), plain(optional("A", Type.INT32), 3));
        assertThat(TestScan.ofAllFields(folder).run()).containsExactly(List.of(1, 3), Arrays.asList(null, 2));
    }

    @Test
    void typesWithNothingInCommonNameBothFiles() throws IOException {
        write("numbers", plain(optional("id", Type.INT32), 1));
        write("truths", plain(optional("id", Type.BOOLEAN), true));
        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(() -> TestScan.ofAllFields(folder).run())
                .withMessageContainingAll("'id'", "numbers.parquet", "INTEGER", "truths.parquet", "BOOLEAN");
    }

    @Test
    void aTableIsReusedUntilItsFilesChange() throws IOException {
        Path path = write("1", plain(optional("id", Type.INT32), 1));
        var format = TestScan.uncachedFormat();
        ParquetTable first = TestScan.open(format, folder);
        assertThat(TestScan.open(format, folder)).isSameAs(first);
        assertThat(TestScan.open(path)).isEqualTo(first).hasSameHashCodeAs(first);

        write("1", plain(optional("id", Type.INT32), 1, 2));
        assertThat(TestScan.open(format, folder)).isNotEqualTo(first);
        assertThat(TestScan.open(format, folder).exactRowCount()).hasValue(2);
        write("2", plain(optional("id", Type.INT32), 3));
        assertThat(TestScan.open(format, folder).exactRowCount()).hasValue(3);
    }

    @Test
    void estimatesComeCloseToTheData() throws SQLException {
        ParquetTable table = TestScan.open(duckDb("""
                SELECT range * 7 AS spread, (hash(range) % 150000)::INT AS reference, 'kind ' || range % 25 AS kind,
                       'day ' || 1000 + range // 1000 AS sorted, 'name ' || range AS name,
                       CASE WHEN range % 4 > 0 THEN 1.5::DOUBLE END AS sparse, 'k' || hash(range) % 5000 AS keyed
                FROM range(400000)"""));

        double[] distinct = {400_000, 150_000, 25, 400, 400_000, 1, 5000};
        for (int field = 0; field < distinct.length; field++) {
            assertThat(table.statistics(field).distinctCount())
                    .as(table.fields().get(field).name())
                    .isCloseTo(distinct[field], withinPercentage(10));
        }
        assertThat(table.statistics(0).min()).isEqualTo(Scalar.ofLong(DataType.BIGINT, 0));
        assertThat(table.statistics(0).max()).isEqualTo(Scalar.ofLong(DataType.BIGINT, 399_999 * 7));
        assertThat(table.statistics(0).bytesPerRow()).isCloseTo(8, withinPercentage(5));
        assertThat(table.statistics(5).nullFraction()).isEqualTo(0.25);
    }

    @Test
    void someRowGroupsOfManyWideFilesGiveTheEstimates() throws IOException, SQLException {
        String padding = IntStream.range(0, 300).mapToObj(i -> ", 0 AS c" + i).collect(Collectors.joining());
        Path file = duckDb("SELECT 'n' || range AS name, 'k' || range % 5 AS kind, nullif(range % 4, 0) AS sparse"
                + padding + " FROM range(1000)");
        Path copies = Files.createDirectory(folder.resolve("copies"));
        for (int i = 0; i < 200; i++) {
            Files.copy(file, copies.resolve(i + ".parquet"));
        }
        ParquetTable table = TestScan.open(copies);
        // Footers cannot show that the files repeat one another.
        assertThat(table.statistics(0).distinctCount()).isCloseTo(200_000, withinPercentage(10));
        assertThat(table.statistics(1).distinctCount()).isCloseTo(5, withinPercentage(10));
        assertThat(table.statistics(2).nullFraction()).isEqualTo(0.25);
    }

    @Test
    void withoutStatisticsADictionaryTellsTheDistinctCount() throws IOException {
        var file = new TestFile();
        file.groupRows = 1000;
        Path path = file.write(
                folder.resolve("bare.parquet"),
                TestColumn.generated(optional("a", Type.INT32), Encoding.RLE_DICTIONARY, 9000, row -> row % 30));
        assertThat(TestScan.open(path).statistics(0).distinctCount()).isCloseTo(30, withinPercentage(1));
    }

    private static Binary hex(String digits) {
        return Binary.fromConstantByteArray(HexFormat.of().parseHex(digits));
    }

    private Path write(String name, TestColumn... columns) throws IOException {
        return new TestFile().write(folder.resolve(name + ".parquet"), columns);
    }

    private Path duckDb(String query) throws SQLException {
        Path path = folder.resolve("duckdb.parquet");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (" + query + ") TO '" + path + "'");
        }
        return path;
    }
}
