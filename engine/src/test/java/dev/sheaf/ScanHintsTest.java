package dev.sheaf;

import static dev.sheaf.extension.Filter.Operator.GREATER;
import static dev.sheaf.extension.Filter.Operator.GREATER_OR_EQUAL;
import static dev.sheaf.extension.Filter.Operator.LESS;
import static dev.sheaf.extension.Filter.Operator.LESS_OR_EQUAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.extension.CustomTable;
import dev.sheaf.extension.Filter;
import dev.sheaf.extension.ScanHints;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The table has the ids 0 to 99,999 in ten partitions, and leaves out every row that its hints let it. */
class ScanHintsTest extends SessionFixture {
    private static final int PARTITION_ROWS = 10_000;

    private final List<OptionalLong> limits = new CopyOnWriteArrayList<>();
    private final List<Filter> seen = new CopyOnWriteArrayList<>();
    private final AtomicLong rowsGiven = new AtomicLong();

    @BeforeEach
    void registerTable() {
        session.set("threads", "1");
        session.register("t", new CustomTable() {
            @Override
            public Schema schema() {
                return new Schema(List.of(
                        Field.nullable("id", new ArrowType.Int(Integer.SIZE, true)),
                        Field.nullable("twice", new ArrowType.Int(Long.SIZE, true))));
            }

            @Override
            public Pushdown pushdown(Filter filter) {
                return filter instanceof Filter.Compare(String column, var _, var _) && column.equals("id")
                        ? Pushdown.EXACT
                        : Pushdown.INEXACT;
            }

            @Override
            public List<Partition> scan(List<String> columns, List<Filter> filters, ScanHints hints) {
                limits.add(hints.limit());
                return LongStream.range(0, 10)
                        .<Partition>mapToObj(
                                part -> allocator -> new NumberReader(allocator, columns, ids(part, filters, hints)))
                        .toList();
            }
        });
    }

    private LongStream ids(long part, List<Filter> filters, ScanHints hints) {
        Filter dynamic = hints.dynamicFilter().orElse(null);
        hints.dynamicFilter().ifPresent(seen::add);
        long[] ids = LongStream.range(part * PARTITION_ROWS, (part + 1) * PARTITION_ROWS)
                .filter(id -> passes(new Filter.And(filters), id) && (dynamic == null || passes(dynamic, id)))
                .limit(hints.limit().orElse(Long.MAX_VALUE))
                .toArray();
        rowsGiven.addAndGet(ids.length);
        return LongStream.of(ids);
    }

    private static boolean passes(Filter filter, long id) {
        return switch (filter) {
            case Filter.And(List<Filter> parts) -> parts.stream().allMatch(part -> passes(part, id));
            case Filter.Or(List<Filter> parts) -> parts.stream().anyMatch(part -> passes(part, id));
            case Filter.In(String column, List<Object> values) ->
                values.stream().anyMatch(value -> compare(column, id, value) == 0);
            case Filter.Compare(String column, Filter.Operator operator, Object value) -> {
                int order = compare(column, id, value);
                yield operator.name().contains(order < 0 ? "LESS" : order > 0 ? "GREATER" : "EQUAL");
            }
            default -> filter instanceof Filter.IsNotNull;
        };
    }

    /** The casts check that a value has its column's class. */
    private static int compare(String column, long id, Object value) {
        return column.equals("id") ? Long.compare(id, (Integer) value) : Long.compare(2 * id, (Long) value);
    }

    private List<String> query(String sql) {
        limits.clear();
        seen.clear();
        rowsGiven.set(0);
        return texts(session.sql(sql).execute());
    }

    @Test
    void aLimitArrivesOnlyIfNoRowIsDroppedOnTheWay() {
        assertThat(query("SELECT id + 1 FROM t WHERE id > 9998 LIMIT 2 OFFSET 1"))
                .containsExactly("(10001)", "(10002)");
        assertThat(limits).containsExactly(OptionalLong.of(3));
        assertThat(session.sql("FROM t LIMIT 4").explain()).contains("limit=4");
        for (String rest : List.of("WHERE twice > 20", "WHERE id % 100 = 11", "WHERE id > 10 ORDER BY id")) {
            assertThat(query("SELECT id FROM t " + rest + " LIMIT 1")).containsExactly("(11)");
            assertThat(limits).containsExactly(OptionalLong.empty());
        }
    }

    private List<List<String>> shared(String script) {
        session.set("sharing", "always");
        limits.clear();
        seen.clear();
        try (Results results = session.execute(script)) {
            return List.of(texts(results.get(0)), texts(results.get(1)));
        }
    }

    @Test
    void aSharedScanGetsTheGreatestLimitIfAllItsReadersHaveOne() {
        assertThat(shared("SELECT id FROM t LIMIT 1; SELECT twice FROM t LIMIT 2"))
                .containsExactly(List.of("(0)"), List.of("(0)", "(2)"));
        assertThat(limits).containsExactly(OptionalLong.of(2));
        assertThat(shared("SELECT id FROM t LIMIT 1; SELECT id FROM t WHERE id > 7 LIMIT 1"))
                .containsExactly(List.of("(0)"), List.of("(8)"));
        assertThat(limits).containsExactly(OptionalLong.empty());
    }

    @Test
    void aJoinGivesItsKeysOrTheirRange() {
        assertThat(query("SELECT twice FROM t JOIN (VALUES (70000), (5), (9000000000)) AS v(k) ON id = k"))
                .containsExactly("(10)", "(140000)");
        assertThat(seen).containsOnly(new Filter.In("id", List.of(5, 70_000)));
        assertThat(rowsGiven).hasValue(2);
        assertThat(query("SELECT count(*) FROM t JOIN range(100, 200) AS r(k) ON twice = k"))
                .containsExactly("(50)");
        assertThat(seen)
                .containsOnly(new Filter.And(List.of(
                        new Filter.Compare("twice", GREATER_OR_EQUAL, 100L),
                        new Filter.Compare("twice", LESS_OR_EQUAL, 199L))));
    }

    @Test
    void aTopKAndAMinimumTightenTheirBounds() {
        assertThat(query("SELECT id FROM t ORDER BY id LIMIT 2")).containsExactly("(0)", "(1)");
        assertThat(rowsGiven).hasValue(PARTITION_ROWS);
        assertThat(query("SELECT min(id), max(twice) FROM t")).containsExactly("(0, 199998)");
        assertThat(seen.getLast())
                .isEqualTo(new Filter.Or(
                        List.of(new Filter.Compare("id", LESS, 0), new Filter.Compare("twice", GREATER, 179_998L))));
        session.set("aggregate_dynamic_filter", "false");
        assertThat(query("SELECT min(id) FROM t")).containsExactly("(0)");
        assertThat(seen).isEmpty();
    }

    @Test
    void aReaderWithoutBoundsHidesTheOthersUntilItLeaves() {
        assertThat(shared("SELECT min(id) FROM t; SELECT id FROM t LIMIT 1 OFFSET 35000"))
                .containsExactly(List.of("(0)"), List.of("(35000)"));
        assertThat(seen).hasSize(6).containsOnly(new Filter.Compare("id", LESS, 0));
    }
}
