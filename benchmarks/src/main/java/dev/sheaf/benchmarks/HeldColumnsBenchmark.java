package dev.sheaf.benchmarks;

import dev.sheaf.Result;
import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.tpch.TpchData;
import dev.sheaf.tpch.TpchQuery;
import dev.sheaf.tpch.TpchRun;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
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

/** TPC-H's Q1 and Q6 and a key lookup, over {@code lineitem} in a file, in the column cache, and as registered Arrow data. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(value = 1, jvmArgsAppend = "--add-opens=java.base/java.nio=ALL-UNNAMED")
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class HeldColumnsBenchmark {
    public enum Origin {
        PARQUET,
        CACHED_PARQUET,
        ARROW
    }

    @Param
    public Origin origin = Origin.PARQUET;

    /** The folder that holds, or gets, TPC-H at scale factor 1. */
    @Param("data")
    public String data = "";

    private final Session session = Sheaf.open();

    @Setup
    public void prepare() throws IOException {
        var tables = new TpchData(Path.of(data), BigDecimal.ONE);
        tables.generate(_ -> {});
        register(tables.folder().resolve("lineitem.parquet"));
    }

    public void register(Path file) throws IOException {
        session.set("column_cache", origin == Origin.CACHED_PARQUET ? "auto" : "off");
        if (origin != Origin.ARROW) {
            session.register("lineitem", file);
            return;
        }
        session.register("stored", file);
        var batches = new ArrayList<VectorSchemaRoot>();
        try (var allocator = new RootAllocator();
                Result result = session.table("stored").execute();
                ArrowReader reader = result.arrow(allocator)) {
            try {
                while (reader.loadNextBatch()) {
                    batches.add(reader.getVectorSchemaRoot().slice(0));
                }
                session.register("lineitem", batches.toArray(VectorSchemaRoot[]::new));
            } finally {
                batches.forEach(VectorSchemaRoot::close);
            }
        }
    }

    @TearDown
    public void close() {
        session.close();
    }

    @Benchmark
    public List<Row> q1() {
        return TpchRun.of(TpchQuery.all().getFirst(), session).rows();
    }

    @Benchmark
    public List<Row> q6() {
        return TpchRun.of(TpchQuery.all().get(5), session).rows();
    }

    @Benchmark
    public List<Row> lookup() {
        try (Result result =
                session.sql("SELECT * FROM lineitem WHERE l_orderkey = 3000001").execute()) {
            return result.toList();
        }
    }
}
