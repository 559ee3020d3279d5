package dev.sheaf.database.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.RowCursor;
import dev.sheaf.datasource.FileFormats;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.write.PartitionedWriter;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.sql.Binder;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.storage.PendingFile;
import dev.sheaf.storage.PendingFolder;
import dev.sheaf.storage.TempFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each plan again and again, with one operation failing each time: once, or from then on. The plan must give the
 * right rows or an error that names the cause, and leave nothing behind. By default it tries a few points spread over
 * each plan; {@code -Dfaults.points=1000000} tries them all.
 */
@Timeout(value = 2, unit = TimeUnit.HOURS)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FaultsTest {
    private static final int POINTS = Integer.getInteger("faults.points", 4);
    private static final String SPILLING_LIMIT = "2MB";

    /** {@code @} is the folder of the data. */
    private static final List<String> PLANS = List.of(
            "SELECT id, note, tags FROM '@/rows.parquet' WHERE note LIKE '%abc%'",
            "SELECT kind, count(DISTINCT note), median(id), list(id ORDER BY id)[2] FROM '@/parts/*.parquet' GROUP BY ROLLUP (kind)",
            "SELECT a.id, b.note FROM '@/rows.csv' a FULL JOIN '@/rows.arrow' b ON a.id = b.id + 1 ORDER BY 1, 2 LIMIT 9",
            "SELECT max(n) FROM (SELECT sum(id) OVER (PARTITION BY kind ORDER BY note ROWS 9 PRECEDING) n FROM '@/rows.csv.gz')",
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT id FROM r, '@/rows.parquet' WHERE id = n + 1 AND n < 3) SELECT * FROM r",
            "SELECT count(*) FROM '@/rows.parquet' a WHERE id > (SELECT avg(id) FROM '@/rows.parquet' b WHERE a.kind = b.kind)",
            "SELECT sum(id) FROM '@/rows.parquet'; SELECT id FROM '@/rows.parquet' LIMIT 2; SELECT kind, max(note) FROM '@/rows.parquet' GROUP BY 1;"
                    + "SELECT sum(unnest) FROM (SELECT unnest(tags) AS unnest FROM '@/rows.parquet')");

    private static final String MANY =
            "(SELECT i, i * 7919 % 30011 AS k, repeat('x', 40) || CAST(i AS VARCHAR) AS text FROM range(30000) s(i))";

    private static final List<String> SPILLING_PLANS = List.of(
            "SELECT count(*), max(t) FROM (SELECT k, max(text) t FROM " + MANY + " GROUP BY k)",
            "SELECT count(*), max(a.text), max(b.text) FROM " + MANY + " a FULL JOIN " + MANY + " b ON a.k = b.i + 5",
            "SELECT text FROM " + MANY + " ORDER BY k OFFSET 29990",
            "SELECT sum(r * i), max(text) FROM (SELECT i, text, rank() OVER (PARTITION BY k % 500 ORDER BY text) r FROM "
                    + MANY + ")",
            "WITH t AS MATERIALIZED " + MANY + " SELECT max(text) FROM t WHERE i > (SELECT avg(k) FROM t)");

    private final Fault refusal = new Fault();
    private final Fault readError = new Fault();
    private final Fault diskError = new Fault();
    private final FaultyStorage storage = new FaultyStorage(readError);
    private final FaultyDisk disk = new FaultyDisk(diskError);
    private final ClientContext database = new ClientContext(InstantSource.system(), new FaultyBudget(refusal));
    private Path data;
    private Path scratch;

    @BeforeAll
    void writeData(@TempDir Path folder) throws IOException {
        data = Files.createDirectory(folder.resolve("data"));
        scratch = Files.createDirectory(folder.resolve("scratch"));
        database.set("sharing", "always");
        String rows = "COPY (SELECT i AS id, i % 7 AS kind, md5(CAST(i AS VARCHAR)) AS note";
        String from = " FROM range(5000) s(i)) TO '" + data;
        run(rows + ", [i, NULL] AS tags" + from + "/rows.parquet' (ROW_GROUP_SIZE 2048)");
        Files.createDirectory(data.resolve("parts"));
        for (String name : List.of("rows.csv", "rows.csv.gz", "rows.arrow", "parts/a.parquet", "parts/b.parquet")) {
            run(rows + from + "/" + name + "'");
        }
    }

    @AfterAll
    void close() {
        database.close();
    }

    static List<String> plans() {
        return PLANS;
    }

    static List<String> spillingPlans() {
        return SPILLING_PLANS;
    }

    static List<String> copies() {
        return List.of("out.parquet", "out.csv", "out.csv.gz", "out.json", "out.arrow", "out");
    }

    @ParameterizedTest
    @MethodSource("plans")
    void aReadError(String plan) {
        limitMemory("1GB");
        sweep(readError, ErrorKind.FILE, List.of(FaultyStorage.REASON, data.toString()), () -> answers(plan));
    }

    @ParameterizedTest
    @MethodSource("plans")
    void aRefusedAllocation(String plan) {
        limitMemory("1GB");
        sweep(refusal, ErrorKind.RESOURCE, List.of("memory_limit"), () -> answers(plan));
    }

    @ParameterizedTest
    @MethodSource("spillingPlans")
    void aRefusedAllocationWhileSpilling(String plan) {
        limitMemory(SPILLING_LIMIT);
        sweep(refusal, ErrorKind.RESOURCE, List.of("memory_limit"), () -> answers(plan));
    }

    @ParameterizedTest
    @MethodSource("spillingPlans")
    void aFullOrBrokenDiskWhileSpilling(String plan) {
        limitMemory(SPILLING_LIMIT);
        sweep(diskError, ErrorKind.FILE, List.of(FaultyDisk.REASON, "temp_directory " + scratch), () -> answers(plan));
        assertThat(disk.permissions).containsExactly("[OWNER_READ, OWNER_WRITE]");
    }

    @ParameterizedTest
    @MethodSource("copies")
    void aFullDiskWhileCopying(String name) {
        limitMemory("1GB");
        sweep(diskError, ErrorKind.FILE, List.of(FaultyDisk.REASON, scratch.toString()), () -> copy(name));
    }

    @ParameterizedTest
    @MethodSource("copies")
    void aRefusedAllocationWhileCopying(String name) {
        limitMemory("1GB");
        sweep(refusal, ErrorKind.RESOURCE, List.of("memory_limit"), () -> copy(name));
    }

    @Test
    void aRefusedAllocationLeavesATableAsItWas() {
        limitMemory("1GB");
        sweep(refusal, ErrorKind.RESOURCE, List.of("memory_limit"), () -> {
            run("CREATE TABLE t (id BIGINT PRIMARY KEY, note VARCHAR)");
            try {
                run("INSERT INTO t SELECT i, md5(CAST(i AS VARCHAR)) FROM range(5000) s(i)");
                run("UPDATE t SET note = 'even' WHERE id % 2 = 0");
                return answers("SELECT count(*), count(DISTINCT note) FROM t");
            } catch (SheafException e) {
                refusal.disarm();
                assertThat(answers("SELECT count(*), count(DISTINCT note) FROM t")
                                .toString())
                        .isIn("[[0, 0]]", "[[5000, 5000]]", "[[5000, 2501]]");
                throw e;
            } finally {
                run("DROP TABLE t");
            }
        });
    }

    private void limitMemory(String size) {
        database.set("threads", "2");
        database.set("memory_limit", size);
        database.disk().configure(new TempFolder(disk.path(scratch)), Long.MAX_VALUE);
    }

    private void sweep(Fault fault, ErrorKind kind, List<String> messageParts, Supplier<List<String>> plan) {
        fault.disarm();
        List<String> expected = plan.get();
        long operations = fault.disarm();
        assertThat(operations).isPositive();
        long points = Math.min(POINTS, operations);
        int failures = 0;
        for (long run = 0; run < 2 * points; run++) {
            long point = run / 2 * operations / points + (run % 2) * (operations / points / 2);
            String what =
                    "Operation " + point + " of " + operations + (run % 2 == 0 ? " and all later ones" : " alone");
            fault.arm(point, run % 2 == 0);
            try {
                assertThat(plan.get()).as(what).isEqualTo(expected);
            } catch (SheafException e) {
                failures++;
                if (e.kind() != kind || !messageParts.stream().allMatch(e.getMessage()::contains)) {
                    throw new AssertionError(what + " gave an unclear error", e);
                }
            }
            fault.disarm();
            assertThat(database.budget().used()).as(what + ": memory").isZero();
            assertThat(database.disk().used()).as(what + ": disk").isZero();
            assertThat(storage.openFiles.get() + disk.openFiles.get())
                    .as(what + ": open files")
                    .isZero();
            assertThat(scratch).as(what).isEmptyDirectory();
        }
        assertThat(failures).isPositive();
        assertThat(plan.get()).as("Afterwards").isEqualTo(expected);
    }

    private void run(String script) {
        database.execute(script, new Cancellation()).forEach(Outcome::close);
    }

    /** Runs a batch, and gives the sorted rows of each of its queries. */
    private List<String> answers(String batch) {
        Function<Binder, Binder> faulty =
                binder -> binder.withCatalog(storage.under(binder.catalog(), database.budget()));
        List<Query> queries = Arrays.stream(batch.replace("@", data.toString()).split(";", -1))
                .map(Query::parse)
                .<Query>map(query -> binder -> query.bind(binder.once(faulty)))
                .toList();
        List<QueryOutput> outputs = database.start(queries, new Cancellation());
        try {
            return outputs.stream()
                    .flatMap(output -> rows(output).stream().sorted())
                    .toList();
        } finally {
            outputs.forEach(QueryOutput::close);
        }
    }

    private static List<String> rows(QueryOutput output) {
        var rows = new ArrayList<String>();
        for (var cursor = new RowCursor(output); cursor.advance(); ) {
            rows.add(IntStream.range(0, output.fields().size())
                    .mapToObj(cursor.current()::get)
                    .toList()
                    .toString());
        }
        return rows;
    }

    /** Writes as COPY does, but to the faulty disk. Gives the sizes of the files, and removes them. */
    private List<String> copy(String name) {
        Query query = Query.parse("SELECT i, i % 3 AS part, md5(CAST(i AS VARCHAR)) AS note FROM range(6000) s(i)");
        var formats = new FileFormats(() -> AllowedPaths.ANYWHERE, database.budget());
        Path target = disk.path(scratch.resolve(name));
        try (MemoryReservation memory = database.budget().reservation("COPY");
                QueryOutput output =
                        database.start(List.of(query), new Cancellation()).getFirst();
                BatchWriter writer = name.contains(".")
                        ? formats.byExtension(name)
                                .orElseThrow()
                                .create(new PendingFile(target), output.fields(), Map.of(), memory)
                        : new PartitionedWriter(
                                formats.named("parquet"),
                                mode -> new PendingFolder(target, mode),
                                output.fields(),
                                Map.of("partition_by", "part"),
                                memory)) {
            for (Batch batch = output.next(); batch != null; batch = output.next()) {
                writer.write(batch);
            }
            writer.finish();
        }
        try (Stream<Path> written = Files.walk(scratch.resolve(name))) {
            var sizes = new ArrayList<String>();
            for (Path path : written.sorted(Comparator.reverseOrder()).toList()) {
                sizes.add(Files.isDirectory(path) ? "folder" : Files.size(path) + " bytes");
                Files.delete(path);
            }
            return sizes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
