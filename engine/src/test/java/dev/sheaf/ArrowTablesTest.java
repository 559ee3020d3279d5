package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowTablesTest extends SessionFixture {
    private final BufferAllocator allocator = new RootAllocator();

    @AfterEach
    void everyReaderIsClosed() {
        session.close();
        allocator.close();
    }

    private NumberReader numbers(LongStream ids) {
        return new NumberReader(allocator, List.of("id", "twice"), ids);
    }

    @Test
    void batchesAreCopiedSoTheApplicationMayCloseThem() throws IOException {
        try (NumberReader reader = numbers(LongStream.range(0, 3000));
                var other = VectorSchemaRoot.create(NumberReader.schemaOf(List.of("other")), allocator)) {
            reader.loadNextBatch();
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            assertFails(ErrorKind.INVALID, "differ in their columns", () -> session.register("t", root, other));
            session.register("t", root, root);
        }
        assertThat(texts(session.sql("SELECT count(*), max(twice) FROM t").execute()))
                .containsExactly("(6000, 5998)");
    }

    @Test
    void manyRowsAreCopiedInPiecesThatKeepTheirOrder() throws IOException {
        session.set("threads", "3");
        try (var reader = new NumberReader(allocator, List.of("id"), LongStream.range(0, 100_001), 100_001)) {
            reader.loadNextBatch();
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            session.register("t", root, root, root, root);
            session.set("memory_limit", "4MB");
            var tooMany = Collections.nCopies(40, root).toArray(VectorSchemaRoot[]::new);
            assertFails(ErrorKind.RESOURCE, "Table u", () -> session.register("u", tooMany));
            session.set("memory_limit", "100MB");
        }
        assertThat(ids("FROM t"))
                .isEqualTo(
                        LongStream.range(0, 400_004).map(row -> row % 100_001).toArray());
    }

    private long[] ids(String query) {
        return session.sql(query).execute().toList().stream()
                .mapToLong(row -> row.getLong(0))
                .toArray();
    }

    /** Short batches are copied and long ones are lent, and this reader fills the same buffers again. */
    @ParameterizedTest
    @ValueSource(ints = {1000, 40_000, 300_000})
    void oneStreamFeedsSeveralWorkersAndKeepsItsOrder(int batchRows) {
        session.set("threads", "3");
        for (String name : List.of("a", "b")) {
            session.register(
                    name, new NumberReader(allocator, List.of("id", "twice"), LongStream.range(0, 300_000), batchRows));
        }
        var twoAtOnce = new CountDownLatch(2);
        session.register("meet", UserFunction.scalar(Long.class, Long.class, id -> {
            if (id == 98_000 || id == 115_000) {
                twoAtOnce.countDown();
                await(twoAtOnce);
            }
            return id;
        }));
        assertThat(ids("SELECT sum(meet(id))::BIGINT FROM a"))
                .containsExactly(LongStream.range(0, 300_000).sum());
        assertThat(ids("SELECT id FROM b WHERE twice % 6 = 4"))
                .isEqualTo(
                        LongStream.range(0, 300_000).filter(id -> id % 3 == 2).toArray());
    }

    private static void await(CountDownLatch latch) {
        try {
            assertThat(latch.await(30, TimeUnit.SECONDS)).isTrue();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aFaultLateInAStreamFailsOnlyAQueryThatNeedsThoseRows() {
        session.set("threads", "4");
        session.register("a", numbers(LongStream.concat(LongStream.range(0, 90_000), LongStream.of(-1))));
        assertThat(ids("SELECT id FROM a LIMIT 1 OFFSET 89999")).containsExactly(89_999);
        session.register("b", numbers(LongStream.concat(LongStream.range(0, 90_000), LongStream.of(-1))));
        assertFails(ErrorKind.EXTENSION, "the line dropped", () -> ids("SELECT sum(id) FROM b"));
    }

    @Test
    void aStreamIsClosedWithAResultThatIsLeftUnread() {
        session.set("threads", "3");
        NumberReader reader = numbers(LongStream.range(0, 2_000_000));
        session.register("s", reader);
        try (Result result = session.table("s").execute()) {
            Iterator<Row> rows = result.rows().iterator();
            LongStream.range(0, 100_000).forEach(_ -> rows.next());
            assertThat(rows.next().getLong(0)).isEqualTo(100_000);
        }
        assertThat(reader.isClosed).isTrue();
    }

    @Test
    void aStreamMayComeFromTheSameWorkers() {
        try (Database shared = Sheaf.database();
                Session from = shared.connect();
                Session to = shared.connect()) {
            to.set("threads", "2");
            to.register("s", from.sql("FROM range(1000000) AS r(i)").execute().arrow());
            assertThat(texts(to.sql("SELECT count(*), max(i) FROM s").execute()))
                    .containsExactly("(1000000, 999999)");
        }
    }

    @Test
    void textMustBeUtf8() {
        try (var names = new VarCharVector("name", allocator)) {
            names.setSafe(0, "café".getBytes(StandardCharsets.ISO_8859_1));
            names.setValueCount(1);
            assertFails(
                    ErrorKind.DATA,
                    "'name' has text that is not valid UTF-8",
                    () -> session.register("t", VectorSchemaRoot.of(names)));
        }
    }

    @Test
    void dictionariesAreLookedUp() {
        try (var names = new VarCharVector("name", allocator)) {
            names.setSafe(0, "tea".getBytes(StandardCharsets.UTF_8));
            names.setValueCount(1);
            var dictionary = new Dictionary(names, new DictionaryEncoding(7, false, null));
            try (var root = VectorSchemaRoot.of((FieldVector) DictionaryEncoder.encode(names, dictionary))) {
                assertFails(ErrorKind.INVALID, "dictionary is missing", () -> session.register("t", root));
                session.register("t", List.of(root), new DictionaryProvider.MapDictionaryProvider(dictionary));
            }
        }
        assertThat(texts(session.table("t").execute())).containsExactly("(tea)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "auto", "always"})
    void oneStreamServesEveryReaderOfABatch(String sharing) {
        session.set("sharing", sharing);
        NumberReader reader = numbers(LongStream.range(0, 10_000));
        session.register("s", reader);
        assertThat(session.sql("SELECT count(*) FROM s").explain()).contains("CustomScanExec");
        try (Results results = session.execute("""
                SELECT count(*) FROM s AS a JOIN s AS b ON a.twice = b.id;
                SELECT id FROM s LIMIT 1;
                SELECT count(*) FROM s WHERE id > (SELECT avg(id) FROM s);
                SELECT id FROM s WHERE id = 1 UNION ALL SELECT twice FROM s WHERE id = 9999;
                SELECT (SELECT count(*) FROM s AS b WHERE b.id < a.id) FROM s AS a WHERE id = 5""")) {
            assertThat(texts(results.get(4))).containsExactly("(5)");
            assertThat(texts(results.get(0))).containsExactly("(5000)");
            assertThat(texts(results.get(1))).containsExactly("(0)");
            assertThat(texts(results.get(2))).containsExactly("(5000)");
            assertThat(texts(results.get(3))).containsExactly("(1)", "(19998)");
        }
        assertThat(reader.isClosed).isTrue();
        assertFails(
                ErrorKind.INVALID,
                "can be read only once",
                () -> session.table("s").execute().toList());
    }

    @Test
    void aRecursiveQueryReadsAStreamInEveryRound() {
        session.register("s", numbers(LongStream.range(0, 10)));
        String doubling =
                "WITH RECURSIVE r(n) AS (SELECT 1::BIGINT UNION ALL SELECT twice FROM r JOIN s ON id = n) FROM r";
        assertThat(texts(session.sql(doubling).execute())).containsExactly("(1)", "(2)", "(4)", "(8)", "(16)");
    }

    @Test
    void aFailingStreamGivesItsOwnErrorToEachReader() {
        session.register("s", numbers(LongStream.of(1, -1)));
        try (Results results = session.execute("SELECT sum(id) FROM s; SELECT twice FROM s")) {
            results.forEach(result -> assertFails(ErrorKind.EXTENSION, "the line dropped", result::toList));
        }
    }

    @Test
    void anUnreadStreamIsClosedWithItsTable() {
        NumberReader dropped = numbers(LongStream.of(1));
        NumberReader kept = numbers(LongStream.of(1));
        session.register("dropped", dropped);
        session.register("kept", kept);
        session.execute("DROP TABLE dropped");
        assertThat(List.of(dropped.isClosed, kept.isClosed)).containsExactly(true, false);
        session.close();
        assertThat(kept.isClosed).isTrue();
    }
}
