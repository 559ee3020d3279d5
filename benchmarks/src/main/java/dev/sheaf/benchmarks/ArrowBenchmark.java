package dev.sheaf.benchmarks;

import dev.sheaf.Result;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.VectorSchemaRootAppender;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A million rows across the Arrow bridge: scanned from a reader, copied into a table, and read as a result. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 4, time = 2)
@Fork(1)
public class ArrowBenchmark {
    private static final int ROWS = 1 << 20;

    @Param({"4096", "262144"})
    public int batchRows;

    @Param({"1", "2"})
    public int threads;

    private final BufferAllocator allocator = new RootAllocator();
    private final Session session = Sheaf.open();
    private VectorSchemaRoot batch = VectorSchemaRoot.of();

    @Setup
    public void generate() throws IOException {
        session.set("threads", String.valueOf(threads));
        session.execute("""
                CREATE TABLE stored AS
                SELECT i AS id, (i * 7919 %% 1000)::INT AS bucket, (i %% 9973 / 100.0)::DECIMAL(15, 2) AS price,
                       DATE '2024-01-01' + (i %% 365)::INT AS day, i %% 3 = 0 AS flag, 'a note about row ' || i AS note,
                       [i, i + 1] AS pair
                FROM range(%d) AS r(i)""".formatted(ROWS));
        try (ArrowReader reader =
                session.table("stored").limit(batchRows).execute().arrow()) {
            batch = VectorSchemaRoot.create(reader.getVectorSchemaRoot().getSchema(), allocator);
            batch.allocateNew();
            while (reader.loadNextBatch()) {
                VectorSchemaRootAppender.append(batch, reader.getVectorSchemaRoot());
            }
        }
    }

    @Benchmark
    public Object scanEveryRow() {
        return scan("SELECT bucket, sum(price), max(day), count(*) FILTER (flag), max(note) FROM s GROUP BY bucket");
    }

    @Benchmark
    public Object scanOneRowInAHundred() {
        return scan("SELECT sum(price), max(day), max(note), max(pair) FROM s WHERE bucket < 10");
    }

    private Object scan(String query) {
        session.register("s", new Repeated());
        Object rows = session.sql(query).execute().toList();
        session.execute("DROP TABLE s");
        return rows;
    }

    @Benchmark
    public void register() {
        session.register("copy", Collections.nCopies(ROWS / batchRows, batch).toArray(VectorSchemaRoot[]::new));
        session.execute("DROP TABLE copy");
    }

    @Benchmark
    public long export() throws IOException {
        long rows = 0;
        try (Result result = session.table("stored").drop("pair").execute();
                ArrowReader reader = result.arrow()) {
            while (reader.loadNextBatch()) {
                rows += reader.getVectorSchemaRoot().getRowCount();
            }
        }
        return rows;
    }

    @TearDown
    public void close() {
        session.close();
        batch.close();
        allocator.close();
    }

    /** The one batch again and again, so that loading costs nothing. */
    private final class Repeated extends ArrowReader {
        private int left = ROWS / batchRows;

        Repeated() {
            super(ArrowBenchmark.this.allocator);
        }

        @Override
        public VectorSchemaRoot getVectorSchemaRoot() {
            return batch;
        }

        @Override
        public boolean loadNextBatch() {
            return left-- > 0;
        }

        @Override
        protected Schema readSchema() {
            return batch.getSchema();
        }

        @Override
        public long bytesRead() {
            return 0;
        }

        @Override
        protected void closeReadSource() {}
    }
}
