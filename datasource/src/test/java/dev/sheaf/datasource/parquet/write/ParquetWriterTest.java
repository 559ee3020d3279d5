package dev.sheaf.datasource.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.datasource.parquet.meta.LittleEndian;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.storage.PendingFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetWriterTest {
    private static final List<Field> NUMBERS = List.of(new Field("n", DataType.BIGINT));

    private final MemoryBudget budget = new MemoryBudget(1 << 26);

    @TempDir
    Path folder;

    /** A value, and how DuckDB shows its type and itself. */
    private record Sample(Scalar value, String shown) {}

    private static List<Sample> samples() {
        return List.of(
                new Sample(Scalar.TRUE, "BOOLEAN true"),
                new Sample(Scalar.ofLong(DataType.TINYINT, -128), "TINYINT -128"),
                new Sample(Scalar.ofLong(DataType.SMALLINT, -32768), "SMALLINT -32768"),
                new Sample(Scalar.ofLong(DataType.INTEGER, Integer.MIN_VALUE), "INTEGER -2147483648"),
                new Sample(Scalar.ofLong(DataType.BIGINT, Long.MAX_VALUE), "BIGINT 9223372036854775807"),
                new Sample(Scalar.ofLong(DataType.decimal(9, 2), -12345), "DECIMAL(9,2) -123.45"),
                new Sample(Scalar.ofLong(DataType.decimal(18, 3), 123456789012L), "DECIMAL(18,3) 123456789.012"),
                new Sample(Scalar.ofLong(DataType.decimal(30, 1), -15), "DECIMAL(30,1) -1.5"),
                new Sample(Scalar.ofBits(DataType.decimal(38, 0), 1, 0), "DECIMAL(38,0) 18446744073709551616"),
                new Sample(Scalar.ofDouble(DataType.REAL, 1.5), "FLOAT 1.5"),
                new Sample(Scalar.ofDouble(DataType.DOUBLE, Double.NaN), "DOUBLE nan"),
                new Sample(Scalar.ofLong(DataType.DATE, -1), "DATE 1969-12-31"),
                new Sample(Scalar.ofLong(DataType.TIME, 1_000_001), "TIME 00:00:01.000001"),
                new Sample(Scalar.ofLong(DataType.TIMESTAMP, -1), "TIMESTAMP 1969-12-31 23:59:59.999999"),
                new Sample(Scalar.ofLong(DataType.TIMESTAMP_NS, 1), "TIMESTAMP_NS 1970-01-01 00:00:00.000000001"),
                new Sample(Scalar.ofLong(DataType.TIMESTAMPTZ, 0), "TIMESTAMP WITH TIME ZONE 1970-01-01 00:00:00+00"),
                new Sample(Scalar.ofInterval(new Interval(1, 2, 3000)), "INTERVAL 1 month 2 days 00:00:00.003"),
                new Sample(Scalar.ofText("größe"), "VARCHAR größe"),
                new Sample(Scalar.ofBytes(DataType.BLOB, new byte[] {0, -1}), "BLOB \\x00\\xFF"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstd", "gzip", "lz4", "uncompressed"})
    void everyTypeSurvivesEveryCodec(String codec) throws SQLException {
        List<Scalar> values =
                new ArrayList<>(samples().stream().map(Sample::value).toList());
        values.add(Scalar.nullOf(DataType.NULL));
        List<Field> fields = IntStream.range(0, values.size())
                .mapToObj(i -> new Field("c" + i, values.get(i).type()))
                .toList();
        try (ParquetWriter writer = create(fields, Map.of("compression", codec))) {
            writer.write(row(values));
            writer.write(row(
                    values.stream().map(value -> Scalar.nullOf(value.type())).toList()));
            assertThat(writer.finish()).isEqualTo(2);
        }
        String shown = IntStream.range(0, samples().size())
                .mapToObj(i -> "typeof(c" + i + ") || ' ' || c" + i + "::VARCHAR")
                .collect(Collectors.joining(", "));
        assertThat(duckDb("SELECT " + shown + " FROM FILE"))
                .containsExactly(
                        samples().stream().map(Sample::shown).collect(Collectors.joining("|")),
                        String.join("|", Collections.nCopies(samples().size(), "null")));
        assertThat(budget.used()).isZero();
    }

    @Test
    void floatsAreWrittenInTheOrderThatEveryReaderKnows() throws IOException, SQLException {
        try (ParquetWriter writer = create(List.of(new Field("x", DataType.DOUBLE)), Map.of("row_group_size", "2"))) {
            for (double value : new double[] {Double.NaN, 1, Double.NaN, Double.NaN, 0, 0, -0.0, -0.0}) {
                writer.write(row(List.of(Scalar.ofDouble(DataType.DOUBLE, value))));
            }
            writer.finish();
        }
        assertThat(duckDb("SELECT stats_min_value, stats_max_value FROM parquet_metadata(FILE) ORDER BY row_group_id"))
                .containsExactly("1.0|1.0", "null|null", "-0.0|0.0", "-0.0|0.0");
        try (Stream<Path> files = Files.list(folder)) {
            byte[] bytes = Files.readAllBytes(files.findFirst().orElseThrow());
            int length = LittleEndian.getInt(bytes, bytes.length - 8);
            FileMetaData footer =
                    Util.readFileMetaData(new ByteArrayInputStream(bytes, bytes.length - 8 - length, length));
            assertThat(footer.getColumn_orders()).singleElement().matches(ColumnOrder::isSetTYPE_ORDER);
        }
    }

    @Test
    void rowGroupsHaveExactSizesAndStatistics() throws SQLException {
        writeNumbers(5000, Map.of("row_group_size", "1500", "bloom_filter_columns", "N", "page_rows", "200"));
        assertThat(duckDb("SELECT row_group_num_rows, stats_min_value, stats_max_value, stats_null_count,"
                        + " bloom_filter_offset > 0 FROM parquet_metadata(FILE) ORDER BY row_group_id"))
                .containsExactly(
                        "1500|0|1499|0|true", "1500|1500|2999|0|true", "1500|3000|4499|0|true", "500|4500|4999|0|true");
        assertThat(duckDb("SELECT count(*) FROM FILE WHERE n = 3001")).containsExactly("1");
    }

    @Test
    void writesOnlyLiveRowsAndCopiesBorrowedText() throws SQLException {
        var text = new BytesVector(3, MemoryReservation.unbudgeted());
        var live = new Selection();
        live.rows()[0] = 1;
        try (ParquetWriter writer = create(List.of(new Field("s", DataType.VARCHAR)), Map.of())) {
            for (String value : List.of("b", "a", "c")) {
                text.reset();
                text.set(1, Scalar.ofText(value));
                writer.write(new Batch(new Vector[] {text}, live.setCount(1)));
            }
            writer.finish();
        }
        assertThat(duckDb("FROM FILE")).containsExactly("b", "a", "c");
        assertThat(duckDb("SELECT stats_min_value, stats_max_value FROM parquet_metadata(FILE)"))
                .containsExactly("a|c");
    }

    /** The first pages are all NULL. Later ones have long and short runs, and at last too many values for a dictionary. */
    @ParameterizedTest
    @CsvSource({"20480, 1048576", "1000, 1048576", "777, 900"})
    void pagesSurviveRunsNullsAndAFullDictionary(String pageRows, String pageSize) throws SQLException {
        var random = new Random(1);
        var expected = new ArrayList<String>();
        List<Field> fields = List.of(new Field("n", DataType.INTEGER), new Field("s", DataType.VARCHAR));
        try (ParquetWriter writer = create(fields, Map.of("page_rows", pageRows, "page_size", pageSize))) {
            while (expected.size() < 45_000) {
                boolean isLate = expected.size() > 30_000;
                boolean isNull = expected.size() < 2500 || random.nextInt(9) == 0;
                int n = random.nextInt(isLate ? 1 << 30 : 1 + expected.size() / 50);
                List<Scalar> values = isNull
                        ? List.of(Scalar.nullOf(DataType.INTEGER), Scalar.nullOf(DataType.VARCHAR))
                        : List.of(Scalar.ofLong(DataType.INTEGER, n), Scalar.ofText("%0100d".formatted(n)));
                int repeats = isLate || random.nextInt(20) > 0 ? 1 : 1 + random.nextInt(70);
                writer.write(new Batch(row(values).columns(), Selection.first(repeats)));
                expected.addAll(Collections.nCopies(repeats, isNull ? "null|null" : n + "|" + n));
            }
            writer.finish();
        }
        assertThat(duckDb("SELECT n, s::INTEGER FROM FILE")).isEqualTo(expected);
        assertThat(budget.used()).isZero();
    }

    @Test
    void noRowsMakeAValidFile() throws SQLException {
        writeNumbers(0, Map.of());
        assertThat(duckDb("SELECT count(n) FROM FILE")).containsExactly("0");
    }

    @Test
    void failureLeavesTheOlderFileAndNothingElse() throws SQLException {
        writeNumbers(3, Map.of());
        try (ParquetWriter writer = create(List.of(new Field("i", DataType.INTERVAL)), Map.of())) {
            writer.write(row(List.of(Scalar.ofInterval(new Interval(0, 0, 1)))));
            assertThatThrownBy(writer::finish).hasMessageContaining("cannot store the interval");
        }
        assertThat(folder.toFile().list()).containsExactly("out.parquet");
        assertThat(duckDb("FROM FILE")).containsExactly("0", "1", "2");
    }

    @Test
    void rowGroupCountsAgainstTheBudget() {
        budget.setLimit(10_000);
        assertThatThrownBy(() -> writeNumbers(50_000, Map.of())).hasMessageContaining("Out of memory");
        assertThat(folder).isEmptyDirectory();
        assertThat(budget.used()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "colour, red, Unknown Parquet option colour",
        "compression, brotli, Unknown compression 'brotli'",
        "row_group_size, 0, row_group_size must be a whole number",
        "page_size, big, page_size must be a whole number",
        "bloom_filter_columns, m, not a written column"
    })
    void badOptionsAreNamed(String name, String value, String message) {
        assertThatThrownBy(() -> writeNumbers(1, Map.of(name, value))).hasMessageContaining(message);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void badTargetsAreNamed() {
        MemoryReservation memory = budget.reservation("COPY");
        assertThatThrownBy(() -> ParquetWriter.create(
                        new PendingFile(folder.resolve("no/f.parquet")), NUMBERS, Map.of(), memory))
                .hasMessageContaining("f.parquet: its folder does not exist");
        assertThatThrownBy(() -> ParquetWriter.create(new PendingFile(folder), NUMBERS, Map.of(), memory))
                .hasMessageContaining("it is a folder");
        assertThatThrownBy(() -> create(List.of(NUMBERS.getFirst(), NUMBERS.getFirst()), Map.of()))
                .hasMessageContaining("two columns named n");
    }

    private ParquetWriter create(List<Field> fields, Map<String, String> options) {
        return ParquetWriter.create(
                new PendingFile(folder.resolve("out.parquet")), fields, options, budget.reservation("COPY"));
    }

    private void writeNumbers(int count, Map<String, String> options) {
        try (ParquetWriter writer = create(NUMBERS, options)) {
            for (int n = 0; n < count; n++) {
                writer.write(row(List.of(Scalar.ofLong(DataType.BIGINT, n))));
            }
            writer.finish();
        }
    }

    private static Batch row(List<Scalar> values) {
        return new Batch(values.stream().map(ConstantVector::new).toArray(Vector[]::new), Selection.first(1));
    }

    private List<String> duckDb(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'");
            ResultSet rows = statement.executeQuery(sql.replace("FILE", "'" + folder.resolve("out.parquet") + "'"));
            List<String> lines = new ArrayList<>();
            while (rows.next()) {
                var line = new StringJoiner("|");
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    line.add(rows.getString(i));
                }
                lines.add(line.toString());
            }
            return lines;
        }
    }
}
