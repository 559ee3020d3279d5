package dev.sheaf;

import static dev.sheaf.Expressions.col;
import static dev.sheaf.Expressions.count;
import static dev.sheaf.Expressions.exists;
import static dev.sheaf.Expressions.sql;
import static dev.sheaf.Expressions.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.extension.ArrowOperator;
import dev.sheaf.extension.ArrowOperator.Context;
import dev.sheaf.extension.CustomTable;
import dev.sheaf.extension.Filter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ArrowOperatorTest extends SessionFixture {
    private static final int ROWS = 400_000;

    private final AtomicInteger opened = new AtomicInteger();
    private final AtomicInteger finished = new AtomicInteger();
    private final AtomicInteger closed = new AtomicInteger();

    @BeforeEach
    void useSeveralWorkers() {
        session.set("threads", "3");
    }

    @AfterEach
    void everyOperatorIsClosedOnce() {
        session.close();
        assertThat(closed).hasValue(opened.get());
    }

    private ArrowOperator.Factory factory(UnaryOperator<Schema> schema, Function<Context, ArrowOperator> operators) {
        return new ArrowOperator.Factory() {
            @Override
            public Schema schema(Schema input) {
                return schema.apply(input);
            }

            @Override
            public ArrowOperator open(Context context) {
                ArrowOperator operator = operators.apply(context);
                opened.incrementAndGet();
                return new ArrowOperator() {
                    @Override
                    public void push(VectorSchemaRoot batch) throws IOException {
                        operator.push(batch);
                    }

                    @Override
                    public void finish() throws IOException {
                        finished.incrementAndGet();
                        operator.finish();
                    }

                    @Override
                    public void close() {
                        closed.incrementAndGet();
                    }
                };
            }
        };
    }

    /** A step whose one column is the BIGINT {@code id}. */
    private DataFrame transform(DataFrame input, Function<Context, ArrowOperator> operators) {
        return input.transform("step", factory(_ -> NumberReader.schemaOf(List.of("id")), operators));
    }

    private DataFrame passedThrough(DataFrame input) {
        return input.transform("pass", factory(schema -> schema, context -> context::emit));
    }

    /** Each operator gives the number of its rows. */
    private DataFrame counted(DataFrame input) {
        return transform(input, context -> new ArrowOperator() {
            private long rows;

            @Override
            public void push(VectorSchemaRoot batch) {
                rows += batch.getRowCount();
            }

            @Override
            public void finish() {
                emit(context, rows);
            }
        });
    }

    /** It leaves its vector for Sheaf to free. */
    private static void emit(Context context, long... values) {
        var ids = new BigIntVector("id", context.allocator());
        for (int row = 0; row < values.length; row++) {
            ids.setSafe(row, values[row]);
        }
        ids.setValueCount(values.length);
        context.emit(VectorSchemaRoot.of(ids));
    }

    private DataFrame numbers(long count) {
        return session.sql("FROM range(" + count + ") AS r(id)");
    }

    private static long[] longs(DataFrame frame) {
        return frame.execute().toList().stream()
                .mapToLong(row -> row.getLong(0))
                .toArray();
    }

    @Test
    void valuesOfEveryKindPassThrough() {
        DataFrame rows = session.sql("""
                SELECT i, nullif(i % 3, 0)::TINYINT AS tiny, i % 2 = 0 AS flag, i / 4.0::REAL AS real, 'é' || i AS text,
                       (i * 100000000000000000000.5)::DECIMAL(38, 1) AS wide, DATE '2024-01-01' + i::INT AS day,
                       INTERVAL 1 DAY * i AS span, [i, NULL] AS list, {'a': i, 'b': ['x']} AS struct, NULL AS nothing,
                       md5(i::VARCHAR)::UUID AS uuid
                FROM range(5000) AS r(i) WHERE i % 5 > 0""");
        assertThat(texts(passedThrough(rows).execute())).isEqualTo(texts(rows.execute()));
    }

    @Test
    void rowsThatAreEmittedInAPushKeepTheInputsOrder() {
        assertThat(longs(passedThrough(numbers(ROWS).sort(col("id").desc())).filter(sql("id % 2 = 0"))))
                .isEqualTo(
                        LongStream.range(0, ROWS / 2).map(i -> ROWS - 2 - 2 * i).toArray());
    }

    @Test
    void itMayEmitOnOpeningPushingAndFinishingAndAnyNumberOfRows() {
        DataFrame all = transform(numbers(1), context -> {
            emit(context, -1);
            return new ArrowOperator() {
                @Override
                public void push(VectorSchemaRoot batch) {
                    emit(context);
                    context.emit(batch);
                    emit(context, LongStream.range(1, 5000).toArray());
                }

                @Override
                public void finish() {
                    emit(context, 5000);
                }
            };
        });
        assertThat(longs(all)).isEqualTo(LongStream.rangeClosed(-1, 5000).toArray());
    }

    @Test
    void workersPushAtOnceToOperatorsOfTheirOwn() {
        var all = new Phaser(3);
        DataFrame passed = transform(numbers(3_000_000), context -> {
            all.arriveAndAwaitAdvance();
            return context::emit;
        });
        assertThat(longs(passed.aggregate(count()))).containsExactly(3_000_000);
        assertThat(opened).hasValue(3);
        assertThat(finished).hasValue(3);
    }

    @Test
    void keptBatchesLastUntilTheFinish() {
        DataFrame held = transform(numbers(ROWS), context -> new ArrowOperator() {
            private final List<VectorSchemaRoot> kept = new ArrayList<>();

            @Override
            public void push(VectorSchemaRoot batch) {
                kept.add(batch.slice(0));
            }

            @Override
            public void finish() {
                kept.forEach(context::emit);
            }
        });
        assertThat(longs(held.sort("id"))).isEqualTo(LongStream.range(0, ROWS).toArray());
        session.set("memory_limit", "2MB");
        assertFails(ErrorKind.RESOURCE, "The operator step", () -> longs(held));
    }

    @Test
    void nothingIsPushedThroughAndNoInputIsStillFinished() {
        DataFrame counts = counted(numbers(10));
        assertThat(longs(counts.filter(sql("id > 5")).limit(1))).containsExactly(10);
        assertThat(longs(counts.joinUsing(session.sql("SELECT 10 AS id"), JoinType.INNER, "id")))
                .containsExactly(10);
        assertThat(longs(counted(numbers(10).filter(sql("false"))))).containsExactly(0);
        assertThat(longs(counted(numbers(ROWS).limit(7)).aggregate(sum(col("id")))))
                .containsExactly(7);
        assertThat(counted(numbers(10).sort(col("id").desc()))
                        .aggregate(count())
                        .explain())
                .contains("TransformExec step", "SortExec");
    }

    @Test
    void itComposesWithWhatFollows() {
        DataFrame twice = passedThrough(passedThrough(numbers(ROWS)).unionAll(counted(numbers(1))));
        session.register("v", twice);
        assertThat(texts(session.sql("""
                SELECT id, count(*), count(other), rank() OVER (ORDER BY id DESC)
                FROM v FULL JOIN range(-1, 1) AS r(other) ON id = other GROUP BY id ORDER BY id NULLS FIRST LIMIT 3""").execute()))
                .containsExactly("(NULL, 1, 1, 1)", "(0, 1, 1, 400001)", "(1, 2, 0, 400000)");
    }

    @Test
    void eachUseRunsItOnce() {
        session.set("sharing", "always");
        DataFrame counts = counted(numbers(10)).aggregate(sum(col("id")).as("n"));
        assertThat(longs(counts.unionAll(counts))).containsExactly(10, 10);
        assertThat(opened.getAndSet(0)).isEqualTo(closed.getAndSet(0)).isEqualTo(2);

        session.register("v", counted(numbers(3)));
        for (String once : List.of(
                "WITH c AS NOT MATERIALIZED (FROM v) SELECT a.id FROM c AS a, c AS b",
                "SELECT (SELECT count(*) FROM range(10) AS r(i) WHERE i < id) FROM v",
                "SELECT (SELECT max(id) FROM v WHERE id > i) FROM range(2, 3) AS r(i)")) {
            assertThat(longs(session.sql(once))).as(once).containsExactly(3);
            assertThat(opened.getAndSet(0))
                    .as(once)
                    .isEqualTo(closed.getAndSet(0))
                    .isEqualTo(1);
        }
        assertThat(
                        longs(
                                session.sql(
                                        "WITH RECURSIVE r(n) AS (SELECT 0::BIGINT UNION ALL SELECT n + id FROM r, v WHERE n < 6) FROM r")))
                .containsExactly(0, 3, 6);
    }

    @Test
    void itsInputCannotBeCorrelated() {
        DataFrame outer = numbers(3);
        DataFrame inner = counted(numbers(5).filter(col("id").lt(outer.outer("id"))));
        assertFails(ErrorKind.UNSUPPORTED, "operator step cannot refer", () -> longs(outer.filter(exists(inner))));
    }

    private AtomicInteger registerCountingScans() {
        var scans = new AtomicInteger();
        session.register("t", new CustomTable() {
            @Override
            public Schema schema() {
                return NumberReader.schemaOf(List.of("id", "twice"));
            }

            @Override
            public List<Partition> scan(List<String> columns, List<Filter> filters) {
                scans.incrementAndGet();
                return List.of(allocator -> new NumberReader(allocator, columns, LongStream.range(0, ROWS)));
            }
        });
        return scans;
    }

    @Test
    void itReadsASharedScan() {
        AtomicInteger scans = registerCountingScans();
        DataFrame table = session.table("t");
        DataFrame even = counted(table.filter(sql("id % 2 = 0"))).aggregate(sum(col("id")));
        List<DataFrame> both = List.of(even, table.aggregate(sql("max(twice + id)")));
        assertThat(session.explainAll(both, ExplainMode.TEXT))
                .contains("readers=2")
                .doesNotContain("buffered");
        try (Results results = session.executeAll(both)) {
            assertThat(texts(results.get(0))).containsExactly("(200000)");
            assertThat(texts(results.get(1))).containsExactly("(1199997)");
        }
        assertThat(scans).hasValue(1);
    }

    @Test
    void itsFailureSparesTheOtherReaders() {
        var _ = registerCountingScans();
        DataFrame table = session.table("t");
        DataFrame failing = transform(table, _ -> _ -> {
            throw new IOException("no model");
        });
        try (Results results = session.executeAll(failing, table.aggregate(sum(col("id"))))) {
            assertFails(
                    ErrorKind.EXTENSION,
                    "The operator step failed: java.io.IOException: no model",
                    results.get(0)::toList);
            assertThat(texts(results.get(1))).containsExactly("(79999800000)");
        }
    }

    @Test
    void mistakesNameTheOperator() {
        DataFrame one = numbers(1);
        assertFails(ErrorKind.EXTENSION, "operator bad failed", () -> one.transform("bad", factory(_ -> null, null)));
        assertFails(
                ErrorKind.EXTENSION,
                "step failed: java.lang.ArithmeticException",
                () -> longs(transform(one, context -> {
                    emit(context, 1);
                    throw new ArithmeticException();
                })));
        assertFails(
                ErrorKind.EXTENSION,
                "step failed: a batch needs one column \"id\", but has [other]",
                () -> longs(transform(one.rename("id", "other"), context -> context::emit)));
        assertFails(
                ErrorKind.EXTENSION,
                "is declared as BIGINT, but a batch has INTEGER",
                () -> longs(transform(
                        one,
                        context -> _ -> context.emit(VectorSchemaRoot.of(new IntVector("id", context.allocator()))))));
        var kept = new ArrayList<Context>();
        longs(transform(one, context -> _ -> kept.add(context)));
        assertThatIllegalStateException().isThrownBy(() -> kept.getFirst().emit(null));
    }

    @Test
    void aFailureAfterItIsNotItsOwnAndCannotBeSwallowed() {
        DataFrame swallowing = transform(numbers(3), context -> batch -> {
            try {
                context.emit(batch);
            } catch (RuntimeException _) {
                // As careless code does.
            }
        });
        assertFails(ErrorKind.DATA, "by zero", () -> longs(swallowing.select(sql("1 / id"))));
    }

    private static ArrowOperator emittingForEver(Context context) {
        return batch -> {
            while (true) {
                context.emit(batch);
            }
        };
    }

    @Test
    void aLimitOrATimeoutStopsItWithoutAFinish() {
        DataFrame endless = transform(numbers(2), ArrowOperatorTest::emittingForEver);
        assertThat(longs(endless.limit(3))).containsExactly(0, 1, 0);
        assertFails(
                ErrorKind.TIMEOUT,
                "",
                () -> endless.aggregate(count()).execute(Duration.ofMillis(100)).toList());
        assertThat(finished).hasValue(0);
    }

    @Test
    void aLongCallCanSeeThatItIsCancelled() throws InterruptedException {
        var inside = new CountDownLatch(1);
        DataFrame waiting = transform(numbers(1), context -> _ -> {
            inside.countDown();
            while (!context.isCancelled()) {
                Thread.onSpinWait();
            }
        });
        try (Result result = waiting.execute()) {
            inside.await();
            result.cancel();
            assertFails(ErrorKind.CANCELLED, "", result::toList);
        }
        assertThat(closed).hasValue(1);
    }
}
