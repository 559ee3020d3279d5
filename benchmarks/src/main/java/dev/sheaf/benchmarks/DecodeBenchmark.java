package dev.sheaf.benchmarks;

import dev.sheaf.datasource.parquet.decode.BufferPool;
import dev.sheaf.datasource.parquet.decode.ColumnReader;
import dev.sheaf.datasource.parquet.decode.DecodeSpace;
import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.FooterCache;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.LocalStorage;
import dev.sheaf.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The time to read, decompress and decode one column of a file that DuckDB wrote, for each row of the file. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class DecodeBenchmark {
    private static final int ROWS = 4 * 122_880;

    /** What a column holds, as DuckDB's SQL over a row number {@code range}. */
    public enum Shape {
        PLAIN_BIGINT("(hash(range) % 10000000)::BIGINT"),
        PLAIN_INTEGER("(hash(range) % 10000000)::INTEGER"),
        PLAIN_TEXT("'note ' || hash(range) % 1000 || ' about item ' || range"),
        SMALL_DICTIONARY("'kind ' || hash(range) % 7"),
        LARGE_DICTIONARY("DATE '2000-01-01' + (hash(range) % 2500)::INTEGER"),
        DICTIONARY_WITH_NULLS("nullif(hash(range) % 10, 0)::INTEGER");

        private final String sql;

        Shape(String sql) {
            this.sql = sql;
        }
    }

    @Param
    public Shape shape = Shape.PLAIN_BIGINT;

    @Param({"uncompressed", "snappy"})
    public String codec = "snappy";

    @Param({"100", "2"})
    public int percentSelected = 100;

    private final Storage storage = new LocalStorage();
    private final BufferPool buffers = new BufferPool(new MemoryBudget(Long.MAX_VALUE));
    private final FooterCache footers = new FooterCache(storage, new MemoryBudget(Long.MAX_VALUE));
    private final Selection selection = new Selection();
    private String path = "";

    @Setup(Level.Trial)
    public void writeFile() throws IOException, SQLException {
        path = Files.createTempFile("sheaf-decode", ".parquet").toString();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (SELECT %s AS v FROM range(%d)) TO '%s' (COMPRESSION %s)"
                    .formatted(shape.sql, ROWS, path.replace("'", "''"), codec));
        }
        var random = new SplittableRandom(1);
        int[] rows = IntStream.range(0, Batch.CAPACITY)
                .filter(_ -> random.nextInt(100) < percentSelected)
                .toArray();
        System.arraycopy(rows, 0, selection.rows(), 0, rows.length);
        selection.setCount(rows.length);
    }

    @TearDown(Level.Trial)
    public void deleteFile() throws IOException {
        Files.delete(Path.of(path));
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public void decode(Blackhole sink) {
        Footer footer = footers.get(storage.list(path).getFirst());
        LeafColumn column = (LeafColumn) footer.columns().getFirst();
        try (FileInput input = storage.open(footer.file());
                var workspace = new DecodeSpace(buffers, MemoryReservation.unbudgeted());
                var reader = new ColumnReader(column, workspace)) {
            for (int group = 0; group < footer.rowGroupCount(); group++) {
                long rowCount = footer.rowCount(group);
                reader.open(input, footer.chunk(group, column), rowCount, null);
                for (long row = 0; row + Batch.CAPACITY <= rowCount; row += Batch.CAPACITY) {
                    sink.consume(reader.read(row, selection));
                }
            }
        }
    }
}
