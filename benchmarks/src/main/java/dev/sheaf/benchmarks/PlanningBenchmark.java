package dev.sheaf.benchmarks;

import dev.sheaf.database.ClientContext;
import dev.sheaf.tpch.TpchData;
import dev.sheaf.tpch.Workload;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

/** Everything from the text of a batch to its operators. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 20, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class PlanningBenchmark {
    @Param({"40", "500"})
    public int queries;

    @Param({"DASHBOARD", "QUALITY"})
    public Workload workload = Workload.DASHBOARD;

    /** The folder that holds, or gets, TPC-H at scale factor 1. */
    @Param("data")
    public String data = "";

    private final ClientContext database = new ClientContext();
    private String script = "";

    /** Each repetition of the workload gets other literals, so that its queries are not copies. */
    @Setup
    public void prepare() throws IOException {
        var tables = new TpchData(Path.of(data), BigDecimal.ONE);
        tables.generate(_ -> {});
        try (Stream<Path> files = Files.list(tables.folder())) {
            files.forEach(
                    file -> database.register(file.getFileName().toString().replace(".parquet", ""), file.toString()));
        }
        List<String> base = workload.queries();
        script = IntStream.range(0, queries)
                .mapToObj(i -> base.get(i % base.size())
                        .replace("-01'", "-%02d'".formatted(1 + i / base.size()))
                        .replaceAll("([<>]=? \\d+)\\b(?!\\.)", "$1 + " + i / base.size()))
                .collect(Collectors.joining(";\n"));
    }

    @TearDown
    public void close() {
        database.close();
    }

    @Benchmark
    public List<String> plan() {
        return database.mapBatches(
                script,
                batch ->
                        database.explain(batch, plan -> plan.physical().spools().size() + " spools"));
    }
}
