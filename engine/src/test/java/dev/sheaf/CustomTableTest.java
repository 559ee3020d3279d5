package dev.sheaf;

import static dev.sheaf.extension.Filter.Operator.GREATER;
import static dev.sheaf.extension.Filter.Operator.LESS;
import static dev.sheaf.extension.Filter.Operator.NOT_EQUAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.extension.CustomTable;
import dev.sheaf.extension.CustomTable.Pushdown;
import dev.sheaf.extension.Filter;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

class CustomTableTest extends SessionFixture {
    private static final List<String> COLUMNS = List.of("id", "twice");

    private record Scan(List<String> columns, List<Filter> filters) {}

    private final List<Scan> scans = new CopyOnWriteArrayList<>();

    private void register(
            Function<Filter, Pushdown> answers, Function<List<String>, List<CustomTable.Partition>> partitions) {
        session.register("t", new CustomTable() {
            @Override
            public Schema schema() {
                return NumberReader.schemaOf(COLUMNS);
            }

            @Override
            public Pushdown pushdown(Filter filter) {
                return answers.apply(filter);
            }

            @Override
            public List<Partition> scan(List<String> columns, List<Filter> filters) {
                scans.add(new Scan(columns, filters));
                return partitions.apply(columns);
            }
        });
    }

    /** The ids 0 to 9, whatever the filters say, so that a test sees which of them Sheaf has applied itself. */
    private void registerTenRows(Pushdown answer) {
        register(
                _ -> answer,
                columns ->
                        List.of(allocator -> new NumberReader(allocator, columns.reversed(), LongStream.range(0, 10))));
    }

    private List<String> query(String sql) {
        return texts(session.sql(sql).execute());
    }

    @Test
    void anExactFilterIsLeftToTheTableAndItsColumnUnread() {
        registerTenRows(Pushdown.EXACT);
        assertThat(query("SELECT count(*) FROM t WHERE 3 > id")).containsExactly("(10)");
        assertThat(scans).containsExactly(new Scan(List.of(), List.of(new Filter.Compare("id", LESS, 3L))));
    }

    @Test
    void anInexactFilterIsAppliedAgain() {
        registerTenRows(Pushdown.INEXACT);
        assertThat(query("SELECT twice FROM t WHERE id < 3 AND id % 2 = 0")).containsExactly("(0)", "(4)");
        assertThat(scans).containsExactly(new Scan(COLUMNS, List.of(new Filter.Compare("id", LESS, 3L))));
    }

    @Test
    void anUnsupportedFilterIsNotPassed() {
        registerTenRows(Pushdown.UNSUPPORTED);
        assertThat(query("SELECT id FROM t WHERE id = 3")).containsExactly("(3)");
        assertThat(scans).containsExactly(new Scan(List.of("id"), List.of()));
    }

    private List<Filter> pushed(String condition) {
        query("FROM t WHERE " + condition);
        return scans.getLast().filters();
    }

    @Test
    void conditionsArriveWithoutNegation() {
        registerTenRows(Pushdown.INEXACT);
        assertThat(pushed("id IN (1, 5, NULL) OR twice IS NULL"))
                .containsExactly(
                        new Filter.Or(List.of(new Filter.In("id", List.of(1L, 5L)), new Filter.IsNull("twice"))));
        assertThat(pushed("NOT (id IS NULL OR twice >= 4)"))
                .containsExactlyInAnyOrder(new Filter.IsNotNull("id"), new Filter.Compare("twice", LESS, 4L));
        assertThat(pushed("id NOT IN (1, 5)"))
                .containsExactly(new Filter.And(
                        List.of(new Filter.Compare("id", NOT_EQUAL, 1L), new Filter.Compare("id", NOT_EQUAL, 5L))));
        assertThat(pushed("id = 1 OR id < twice")).isEmpty();
    }

    @Test
    void aSharedScanPushesWhatCoversAllItsReaders() {
        session.set("sharing", "always");
        registerTenRows(Pushdown.EXACT);
        try (Results results = session.execute(
                "SELECT id FROM t WHERE twice > 0 AND id < 2; SELECT id FROM t WHERE twice > 0 AND id > 8")) {
            assertThat(texts(results.get(0))).containsExactly("(1)");
            assertThat(texts(results.get(1))).containsExactly("(9)");
        }
        Filter either =
                new Filter.Or(List.of(new Filter.Compare("id", LESS, 2L), new Filter.Compare("id", GREATER, 8L)));
        assertThat(scans).containsExactly(new Scan(COLUMNS, List.of(new Filter.Compare("twice", GREATER, 0L), either)));
    }

    @Test
    void partitionsAreOpenAtOnceAndKeepTheirOrder() {
        session.set("threads", "2");
        var bothOpen = new Phaser(2);
        register(
                _ -> Pushdown.UNSUPPORTED,
                _ -> LongStream.of(1, 2)
                        .<CustomTable.Partition>mapToObj(id -> allocator -> {
                            bothOpen.arriveAndAwaitAdvance();
                            return new NumberReader(allocator, COLUMNS, LongStream.of(id));
                        })
                        .toList());
        assertThat(query("SELECT twice FROM t")).containsExactly("(2)", "(4)");
    }

    @Test
    void failuresNameTheTable() {
        register(
                _ -> {
                    throw new IllegalStateException("no index");
                },
                _ -> List.of(allocator -> new NumberReader(allocator, List.of("id"), LongStream.of(-1))));
        assertFails(
                ErrorKind.EXTENSION,
                "t failed: java.lang.IllegalStateException: no index",
                () -> query("FROM t WHERE id = 1"));
        assertFails(ErrorKind.EXTENSION, "t failed: a partition lacks the column \"twice\"", () -> query("FROM t"));
        assertFails(
                ErrorKind.EXTENSION,
                "t failed: java.io.IOException: the line dropped",
                () -> query("SELECT id FROM t"));
    }

    @Test
    void aLeakIsTheTablesFault() {
        register(
                _ -> Pushdown.UNSUPPORTED,
                _ -> List.of(allocator -> {
                    var _ = allocator.buffer(8);
                    return new NumberReader(allocator, COLUMNS, LongStream.of(1));
                }));
        assertFails(ErrorKind.EXTENSION, "The table t failed", () -> query("SELECT count(*) FROM t"));
    }
}
