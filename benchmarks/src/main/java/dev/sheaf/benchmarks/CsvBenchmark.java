package dev.sheaf.benchmarks;

import dev.sheaf.datasource.csv.text.Chunker;
import dev.sheaf.datasource.csv.text.Dialect;
import dev.sheaf.datasource.csv.text.Records;
import dev.sheaf.datasource.csv.value.ColumnParser;
import dev.sheaf.datasource.csv.value.Spelling;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Selection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds per row to cut CSV into chunks and to split it, and per value to convert it. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class CsvBenchmark {
    /** About 4 MB, which is too much for the processor to learn the lengths of the fields. */
    private static final int ROWS = 32 * Batch.CAPACITY;

    private static final Dialect DIALECT = new Dialect(",", '"', '"', Dialect.NONE, false, true, 1 << 20);
    private static final List<DataType> TYPES =
            List.of(DataType.BIGINT, DataType.DOUBLE, DataType.DATE, DataType.TIMESTAMP);

    private final MemoryReservation memory = MemoryReservation.unbudgeted();
    private final byte[] text = text();

    /** For each of the types, its column in batches. */
    private final List<List<BytesVector>> columns =
            IntStream.range(0, TYPES.size()).mapToObj(this::column).toList();

    private final List<ColumnParser> parsers = TYPES.stream()
            .map(type -> new ColumnParser(type, Spelling.UNKNOWN, TimeZone.UTC, memory))
            .toList();

    /** It has no escapes, so reading leaves it as it is. */
    private static byte[] text() {
        var random = new SplittableRandom(1);
        var text = new StringBuilder();
        for (int row = 0; row < ROWS; row++) {
            var time = LocalDateTime.ofEpochSecond(random.nextInt(Integer.MAX_VALUE), 0, ZoneOffset.UTC);
            String words = "word ".repeat(1 + random.nextInt(5));
            text.append(String.join(
                    ",",
                    Integer.toString(random.nextInt(1 << random.nextInt(24))),
                    Double.toString(random.nextInt(1_000_000) / 100.0),
                    time.toLocalDate().toString(),
                    time.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME),
                    random.nextInt(4) == 0 ? "\"one, " + words + "\"\n" : words + "\n"));
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private List<BytesVector> column(int field) {
        var batches = new ArrayList<BytesVector>();
        Records records = records();
        for (int row = 0; records.next(); row++) {
            if (row % Batch.CAPACITY == 0) {
                batches.add(new BytesVector(Batch.CAPACITY, memory));
            }
            batches.getLast()
                    .set(row % Batch.CAPACITY, text, records.start(field), records.end(field) - records.start(field));
        }
        return batches;
    }

    private Records records() {
        return new Records(new TextChunk(0, text, text.length), DIALECT);
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public long cut() throws IOException {
        var chunker = new Chunker(new ByteArrayInputStream(text), 0, DIALECT);
        long bytes = 0;
        while (!chunker.isExhausted()) {
            bytes += chunker.next().length();
        }
        return bytes;
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public long split() {
        long fields = 0;
        for (Records records = records(); records.next(); ) {
            fields += records.count();
        }
        return fields;
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public long integers() {
        return convert(DataType.BIGINT);
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public long doubles() {
        return convert(DataType.DOUBLE);
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public long dates() {
        return convert(DataType.DATE);
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public long timestamps() {
        return convert(DataType.TIMESTAMP);
    }

    private long convert(DataType type) {
        int field = TYPES.indexOf(type);
        long failures = 0;
        for (BytesVector batch : columns.get(field)) {
            failures += parsers.get(field).parse(batch, Selection.first(Batch.CAPACITY)) + 1;
        }
        return failures;
    }
}
