package dev.sheaf.physical;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.physical.operator.ValuesExec;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.runtime.Execution;
import dev.sheaf.physical.runtime.PhysicalPlan;
import dev.sheaf.physical.runtime.Replanner;
import dev.sheaf.physical.runtime.ResultStream;
import dev.sheaf.physical.runtime.WorkerPool;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.spill.SpillSpace;
import dev.sheaf.physical.spool.SpoolExec;
import dev.sheaf.physical.spool.SpoolReaderExec;
import dev.sheaf.storage.TempFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs plans of one BIGINT column, built by hand. Each test must leave no memory or disk in use. */
@Timeout(60)
public abstract class PlanFixture {
    protected final MemoryBudget budget = new MemoryBudget(256 << 20);
    protected final WorkerPool pool = new WorkerPool(2);
    protected SpillSpace disk;

    @TempDir
    protected Path spills;

    private final List<Execution> executions = new ArrayList<>();

    /** One reader of a table, and the operators above it. */
    public record Query(ScanReader reader, UnaryOperator<Exec> operators) {
        public static Query of(ScanReader reader) {
            return new Query(reader, UnaryOperator.identity());
        }

        public static Query of(UnaryOperator<Exec> operators) {
            return new Query(Numbers.reader(0), operators);
        }

        public static Query allRows() {
            return of(Numbers.reader(0));
        }
    }

    @BeforeEach
    void openDisk() {
        disk = new SpillSpace(new TempFolder(spills), 1L << 30);
    }

    @AfterEach
    void leavesNothing() {
        executions.forEach(Execution::close);
        pool.close();
        assertThat(budget.used()).isZero();
        assertThat(disk.used()).isZero();
    }

    public record PlannedBatch(PhysicalPlan plan, Replanner replanner) {}

    protected Execution start(PlannedBatch batch) {
        executions.add(Execution.start(batch.plan(), batch.replanner(), pool, budget, disk));
        return executions.getLast();
    }

    protected ResultStream run(Exec root) {
        return start(separate(List.of(root))).result(0);
    }

    /** A batch that shares nothing. */
    protected static PlannedBatch separate(List<Exec> roots) {
        return new PlannedBatch(
                new PhysicalPlan(List.of(), roots),
                part -> separate(part.stream().map(roots::get).toList()).plan());
    }

    /** A batch with one scan for all. */
    protected static PlannedBatch shared(Numbers table, List<Query> queries) {
        List<ScanReader> readers = queries.stream().map(Query::reader).toList();
        if (queries.size() == 1) {
            return separate(List.of(queries.getFirst().operators().apply(table.scan(readers))));
        }
        var plan = new PhysicalPlan(
                List.of(new SpoolExec("scan", table.scan(readers), readers)),
                IntStream.range(0, queries.size())
                        .mapToObj(
                                i -> queries.get(i).operators().apply(new SpoolReaderExec(0, i, readers.get(i), false)))
                        .toList());
        return new PlannedBatch(
                plan,
                part -> shared(table, part.stream().map(queries::get).toList()).plan());
    }

    /** As over a table that can be read only once. */
    protected static PlannedBatch once(PlannedBatch batch) {
        return new PlannedBatch(batch.plan(), _ -> null);
    }

    protected static BoundExpr compare(int field, Comparison comparison, long value) {
        return new BoundExpr.Call(
                new Operation.Compare(comparison), List.of(Numbers.field(field), constant(value)), DataType.BOOLEAN);
    }

    private static BoundExpr constant(long value) {
        return new BoundExpr.Constant(Scalar.ofLong(DataType.BIGINT, value));
    }

    /** One row that holds zero. */
    protected static Exec zero() {
        return new ValuesExec(List.of(DataType.BIGINT), List.of(List.of(constant(0))));
    }

    /** An operator that connects as {@code wiring} says. As far as the runtime knows, its order is not repeatable. */
    protected static Exec custom(Exec input, BiFunction<Exec, PipelineGraph, Flow> wiring) {
        return new Exec() {
            @Override
            public List<DataType> types() {
                return input.types();
            }

            @Override
            public List<Exec> inputs() {
                return List.of(input);
            }

            @Override
            public String describe() {
                return "custom";
            }

            @Override
            public Flow connect(PipelineGraph graph) {
                return wiring.apply(this, graph);
            }
        };
    }

    /** Passes its rows on, and runs {@code action} before each batch. */
    protected static Exec watched(Exec input, Runnable action) {
        return custom(
                input,
                (self, graph) -> input.connect(graph).through(self, (_, output) -> batch -> {
                    action.run();
                    return output.push(batch);
                }));
    }

    /** The same rows, as from a join: the runtime cannot tell that another run would give them in the same order. */
    protected static Exec inAnyOrder(Exec input) {
        return watched(input, () -> {});
    }

    /** Holds {@code bytes} for each batch, which cannot spill, and gives {@link #zero} at the end of its input. */
    protected static Exec consuming(Exec input, long bytes) {
        return custom(input, (self, graph) -> {
            MemoryReservation memory = graph.memory("Consumer");
            var steps = input.connect(graph).into(graph.metrics(self), _ -> _ -> {
                memory.reserve(bytes);
                return true;
            });
            Flow result = zero().connect(graph).onEnd(memory::close);
            steps.forEach(result::after);
            return result;
        });
    }

    /** Reads to the end, and returns where that is. The values must count up from {@code first}. */
    protected static long readFrom(long first, ResultStream rows) {
        long next = first;
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            next = check(next, batch);
        }
        return next;
    }

    /** Reads some batches, whose values must count up from zero, and returns the number of rows. */
    protected static long readBatches(int count, ResultStream rows) {
        long next = 0;
        for (int i = 0; i < count; i++) {
            next = check(next, rows.next());
        }
        return next;
    }

    private static long check(long first, Batch batch) {
        long[] values = ((FixedVector) batch.column(0)).values();
        for (int row = 0; row < batch.count(); row++) {
            if (values[row] != first + row) {
                throw new AssertionError("Expected " + (first + row) + " but read " + values[row]);
            }
        }
        return first + batch.count();
    }

    protected static void assertFails(ErrorKind kind, String messagePart, ResultStream rows) {
        assertThatExceptionOfType(SheafException.class)
                .isThrownBy(() -> {
                    while (rows.next() != null) {
                        // Only the end matters.
                    }
                })
                .withMessageContaining(messagePart)
                .extracting(SheafException::kind)
                .isEqualTo(kind);
    }

    protected static <T> Future<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    public static void eventually(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(40);
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as(what).isPositive();
            LockSupport.parkNanos(2_000_000);
        }
    }

    /** The threads that are inside a step, whether they compute or are parked. */
    protected static long threadsInSteps() {
        return Thread.getAllStackTraces().values().stream()
                .filter(stack -> List.of(stack).toString().contains("StepRun"))
                .count();
    }
}
