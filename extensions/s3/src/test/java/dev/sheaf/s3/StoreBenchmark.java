package dev.sheaf.s3;

import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.tpch.TpchData;
import dev.sheaf.tpch.Workload;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Sheaf beside DuckDB on an S3 server whose requests are delayed. {@code benchmarks/remote} runs it. */
final class StoreBenchmark {
    private static final Duration DELAY = Duration.ofMillis(20);
    private static final int CLIENTS = 32;
    private static final int ROUNDS = 2;
    private static final int UPLOAD_ATTEMPTS = 4;
    private static final int PARTITIONS = 100;
    private static final int FILES = 2000;
    private static final double MOST_SLOWDOWN = 1.6;
    private static final double MOST_TRAFFIC = 0.2;
    private static final List<String> TABLES =
            List.of("customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier");

    interface Engine extends AutoCloseable {
        /** Gives the queries to so many clients, and returns the seconds of each. */
        double[] run(int clients, List<String> queries) throws Exception;

        default void run(String script) throws Exception {
            run(1, List.of(script));
        }

        @Override
        void close();
    }

    private record Embedded(Database database) implements Engine {
        @Override
        public double[] run(int clients, List<String> queries) throws Exception {
            try (ExecutorService threads = Executors.newFixedThreadPool(clients)) {
                List<Future<Double>> times = threads.invokeAll(queries.stream()
                        .<Callable<Double>>map(query -> () -> time(query))
                        .toList());
                double[] seconds = new double[times.size()];
                for (int i = 0; i < seconds.length; i++) {
                    seconds[i] = times.get(i).get();
                }
                return seconds;
            }
        }

        private double time(String script) {
            try (Session session = database.connect()) {
                long start = System.nanoTime();
                session.stream(script, result -> {
                    if (result.hasRows()) {
                        result.toList();
                    }
                });
                return (System.nanoTime() - start) / 1e9;
            }
        }

        @Override
        public void close() {
            database.close();
        }
    }

    private record Traffic(List<String> requests, long bytes) {
        long count(String regex) {
            return requests.stream().filter(line -> line.matches(regex)).count();
        }
    }

    private final SeaweedFs store;
    private final FaultProxy proxy;
    private final Engine sheaf;
    private final Engine duckdb;
    private final List<String> rows = new ArrayList<>();
    private boolean holds = true;

    private StoreBenchmark(SeaweedFs store, FaultProxy proxy, Engine sheaf, Engine duckdb) {
        this.store = store;
        this.proxy = proxy;
        this.sheaf = sheaf;
        this.duckdb = duckdb;
    }

    /** Takes the folder of the outside programs, the folder for data, and the scale factor. */
    public static void main(String[] arguments) throws Exception {
        Path tools = Path.of(arguments[0]);
        boolean holds;
        try (var store = new SeaweedFs(tools.resolve("seaweedfs/bin/weed"));
                var proxy = new FaultProxy(store.port());
                var sheaf = new Embedded(Sheaf.database());
                var duckdb = new DuckDbPeer(tools.resolve("duckdb/bin/python"))) {
            var benchmark = new StoreBenchmark(store, proxy, sheaf, duckdb);
            benchmark.load(new TpchData(Path.of(arguments[1]), new BigDecimal(arguments[2])));
            benchmark.tpch();
            benchmark.dashboard();
            benchmark.onePartition();
            System.out.println("\n| Work | Measured | Required | |\n|---|---|---|---|");
            benchmark.rows.forEach(System.out::println);
            holds = benchmark.holds;
        }
        System.exit(holds ? 0 : 1);
    }

    private void load(TpchData data) throws Exception {
        if (!data.isComplete()) {
            writeWithDuckDb(data);
        }
        var script = new StringBuilder("CREATE SECRET store " + SeaweedFs.secret(proxy.port()) + ";");
        for (String table : TABLES) {
            String key = "tpch/" + table + ".parquet";
            upload(key, Files.readAllBytes(data.folder().resolve(table + ".parquet")));
            script.append("CREATE VIEW %s AS FROM 's3://%s/%s';".formatted(table, SeaweedFs.BUCKET, key));
        }
        duckdb.run(script.toString());
        sheaf.run(script + "SET column_cache = 'off'");
    }

    /** A server that has just started may answer 500, and S3 asks clients to try again then. */
    private void upload(String key, byte[] bytes) {
        for (int attempt = 1; ; attempt++) {
            try {
                store.put(SeaweedFs.BUCKET, key, bytes);
                return;
            } catch (S3Exception e) {
                if (e.statusCode() != 500 || attempt == UPLOAD_ATTEMPTS) {
                    throw e;
                }
                FaultProxy.sleep(Duration.ofSeconds(attempt));
            }
        }
    }

    /** So that Sheaf has no say in how the files are laid out. */
    private void writeWithDuckDb(TpchData data) throws Exception {
        System.err.println("Writing " + data.folder());
        data.generate(_ -> {});
        for (String table : TABLES) {
            String file = data.folder().resolve(table + ".parquet").toString().replace("'", "''");
            duckdb.run("COPY (FROM '%1$s') TO '%1$s' (USE_TMP_FILE true)".formatted(file));
        }
    }

    /** Sheaf takes turns with and without the delay, after a round for the JIT. Each query's best time counts. */
    private void tpch() throws Exception {
        List<String> queries = Workload.TPCH.queries();
        sheaf.run(1, queries);
        System.out.println("Query  Sheaf, no delay    Sheaf   DuckDB  (seconds)");
        double[] totals = new double[3];
        for (int query = 0; query < queries.size(); query++) {
            double[] best = {Double.MAX_VALUE, Double.MAX_VALUE, time(duckdb, DELAY, queries.get(query))};
            for (int round = 0; round < ROUNDS; round++) {
                best[0] = Math.min(best[0], time(sheaf, Duration.ZERO, queries.get(query)));
                best[1] = Math.min(best[1], time(sheaf, DELAY, queries.get(query)));
            }
            System.out.printf("%5d %16.3f %8.3f %8.3f%n", query + 1, best[0], best[1], best[2]);
            Arrays.setAll(totals, i -> totals[i] + best[i]);
        }
        report(
                "TPC-H, one query at a time",
                "%.1f s: %.2f of its %.1f s without delay, and %.2f of DuckDB's %.1f s"
                        .formatted(totals[1], totals[1] / totals[0], totals[0], totals[1] / totals[2], totals[2]),
                "At most " + MOST_SLOWDOWN + ", and 1",
                totals[1] <= MOST_SLOWDOWN * totals[0] && totals[1] <= totals[2]);
    }

    private double time(Engine engine, Duration delay, String query) throws Exception {
        proxy.delay(delay);
        return engine.run(1, List.of(query))[0];
    }

    private void dashboard() throws Exception {
        List<String> panels = Workload.DASHBOARD.queries();
        Traffic theirs = traffic(duckdb, panels);
        Traffic ours = traffic(sheaf, panels);
        double requests = (double) ours.requests.size() / theirs.requests.size();
        double bytes = (double) ours.bytes / theirs.bytes;
        report(
                "The dashboard from " + CLIENTS + " clients",
                "%d requests and %d MB: %.2f of DuckDB's %d, and %.2f of its %d MB"
                        .formatted(
                                ours.requests.size(),
                                ours.bytes / 1_000_000,
                                requests,
                                theirs.requests.size(),
                                bytes,
                                theirs.bytes / 1_000_000),
                "At most " + MOST_TRAFFIC + " of each",
                requests <= MOST_TRAFFIC && bytes <= MOST_TRAFFIC);

        sheaf.run("SET column_cache = 'auto'");
        traffic(sheaf, panels);
        Traffic again = traffic(sheaf, panels);
        long forData = again.count("GET [^?]*\\.parquet .*");
        report(
                "The dashboard again, with the cache on",
                "%d data requests, and %d that check versions".formatted(forData, again.requests.size() - forData),
                "No data request",
                forData == 0);
    }

    private Traffic traffic(Engine engine, List<String> queries) throws Exception {
        proxy.delay(DELAY);
        proxy.clear();
        engine.run(CLIENTS, queries);
        return new Traffic(proxy.requests(), proxy.bytes());
    }

    private void onePartition() throws Exception {
        byte[] file = smallFile();
        IntStream.range(0, FILES)
                .parallel()
                .forEach(i ->
                        store.put(SeaweedFs.BUCKET, "events/day=%d/%d.parquet".formatted(i % PARTITIONS, i), file));
        Traffic count = traffic(
                sheaf,
                List.of("SELECT count(*) FROM 's3://%s/events/*/*.parquet' WHERE day = 7".formatted(SeaweedFs.BUCKET)));
        long own = count.count("[^?]*day(=|%3D)7/.*");
        long others = count.count("[^?]*day(=|%3D).*") - own;
        report(
                "Counting one partition among " + FILES + " files",
                "%d requests for other partitions' files, %d for its own, and %d for the listing"
                        .formatted(others, own, count.requests.size() - own - others),
                "None for another partition's files",
                others == 0 && own > 0);
    }

    private byte[] smallFile() throws Exception {
        Path file = Files.createTempFile("sheaf-benchmark", ".parquet");
        try {
            duckdb.run("COPY (FROM range(1000)) TO '" + file + "'");
            return Files.readAllBytes(file);
        } finally {
            Files.delete(file);
        }
    }

    private void report(String work, String measured, String required, boolean isMet) {
        rows.add("| " + String.join(" | ", work, measured, required, isMet ? "holds" : "FAILS") + " |");
        holds &= isMet;
    }
}
