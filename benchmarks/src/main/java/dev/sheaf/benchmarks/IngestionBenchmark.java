package dev.sheaf.benchmarks;

import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Rows a second into a stream with eight summaries of different widths. One invocation appends a whole window of the
 * widest, a second at a time, so that both plans have read every row by its end.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.Throughput)
@Warmup(iterations = 3, time = 4)
@Measurement(iterations = 4, time = 4)
@Fork(1)
public class IngestionBenchmark {
    private static final List<Integer> WIDTHS = List.of(1, 2, 3, 4, 6, 8, 12, 24);
    private static final int SECONDS = 24;
    private static final int ROWS_PER_SECOND = 500_000;
    private static final int SERIES = 100;
    private static final long MICROS_PER_SECOND = 1_000_000;

    private static final List<String> MEASURES = List.of(
            "count(*) AS n, sum(value) AS total",
            "min(value) AS low, max(value) AS high",
            "count(*) AS n, kll(value) AS sketch",
            "count(*) AS n, ddsketch(value) AS sketch");

    /** The setting {@code incremental_ingestion}: one scan for all, or one for each width. */
    @Param({"true", "false"})
    public boolean shared;

    private final BufferAllocator allocator = new RootAllocator();
    private final TimeStampMicroVector times = new TimeStampMicroVector("ts", allocator);
    private final IntVector series = new IntVector("series", allocator);
    private final Float8Vector values = new Float8Vector("value", allocator);
    private final VectorSchemaRoot second = VectorSchemaRoot.of(times, series, values);
    private final Session session = Sheaf.open();
    private long elapsedSeconds;

    @Setup(Level.Trial)
    public void create() {
        session.set("incremental_ingestion", String.valueOf(shared));
        session.set("retain_raw_data", "false");
        session.execute("CREATE STREAM m (ts TIMESTAMP, series INT, value DOUBLE)");
        for (int i = 0; i < WIDTHS.size(); i++) {
            session.execute("CREATE SUMMARY s" + WIDTHS.get(i) + " EVERY INTERVAL " + WIDTHS.get(i) + " SECOND"
                    + " RETAIN INTERVAL '1 minute' AS SELECT series, " + MEASURES.get(i % MEASURES.size())
                    + " FROM m GROUP BY series");
        }
        var random = new SplittableRandom(1);
        for (int row = 0; row < ROWS_PER_SECOND; row++) {
            series.setSafe(row, row % SERIES);
            values.setSafe(row, Math.exp(random.nextGaussian()));
        }
        second.setRowCount(ROWS_PER_SECOND);
        // This closes nothing, but lets the last second of each invocation close the widest window.
        appendSecond();
    }

    @Benchmark
    @OperationsPerInvocation(SECONDS * ROWS_PER_SECOND)
    public void ingest() {
        for (int i = 0; i < SECONDS; i++) {
            appendSecond();
        }
    }

    private void appendSecond() {
        for (int row = 0; row < ROWS_PER_SECOND; row++) {
            times.set(row, elapsedSeconds * MICROS_PER_SECOND + (row + 1) * MICROS_PER_SECOND / ROWS_PER_SECOND);
        }
        session.append("m", second);
        elapsedSeconds++;
    }

    /** A summary that had failed would cost nothing, so the figure counts only if each is whole. */
    @TearDown(Level.Trial)
    public void checkAndClose() {
        long counted = session.sql("SELECT sum(n) FROM s24 GROUP BY window_end LIMIT 1")
                .execute()
                .toList()
                .getFirst()
                .getLong(0);
        List<Row> failed = session.sql("FROM summary_status() WHERE error IS NOT NULL")
                .execute()
                .toList();
        session.close();
        second.close();
        allocator.close();
        if (counted != (long) SECONDS * ROWS_PER_SECOND || !failed.isEmpty()) {
            throw new IllegalStateException("The widest window has " + counted + " rows, and these failed: " + failed);
        }
    }
}
