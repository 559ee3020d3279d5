package dev.sheaf.benchmarks;

import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds per row of the selection loops, at a selectivity near one half, where a branch would do worst. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(SyntheticColumns.ROWS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class FilterBenchmark {
    private static final int DISTINCT_VALUES = 100;
    private static final BoundExpr A = new BoundExpr.Input(0, "a", DataType.BIGINT);
    private static final BoundExpr B = new BoundExpr.Input(1, "b", DataType.BIGINT);

    @Param({"range", "columns", "in", "or"})
    public String predicate = "range";

    @Param({"flat", "dictionary"})
    public String encoding = "flat";

    private final Vector[][] batches = new Vector[SyntheticColumns.BATCHES][];
    private RowFilter filter = (_, rows) -> rows;

    @Setup
    public void prepare() {
        var data = new SyntheticColumns();
        Vector[] a = data.column(encoding, DISTINCT_VALUES);
        Vector[] b = data.column(encoding, DISTINCT_VALUES);
        Arrays.setAll(batches, batch -> new Vector[] {a[batch], b[batch]});
        filter = RowFilter.compile(expression(), MemoryReservation.unbudgeted());
    }

    private BoundExpr expression() {
        return switch (predicate) {
            case "range" ->
                call(new Operation.And(), compare(A, Comparison.GREATER_OR_EQUAL, 25), compare(A, Comparison.LESS, 75));
            case "columns" -> call(new Operation.Compare(Comparison.LESS), A, B);
            case "in" ->
                call(
                        new Operation.In(LongStream.range(0, DISTINCT_VALUES / 2)
                                .mapToObj(i -> integer(2 * i))
                                .toList()),
                        A);
            case "or" -> call(new Operation.Or(), compare(A, Comparison.LESS, 30), compare(B, Comparison.LESS, 30));
            default -> throw new IllegalArgumentException("Unknown predicate " + predicate);
        };
    }

    private static BoundExpr compare(BoundExpr column, Comparison comparison, long bound) {
        return call(new Operation.Compare(comparison), column, new BoundExpr.Constant(integer(bound)));
    }

    private static BoundExpr call(Operation operation, BoundExpr... arguments) {
        return new BoundExpr.Call(operation, List.of(arguments), DataType.BOOLEAN);
    }

    private static Scalar integer(long value) {
        return Scalar.ofLong(DataType.BIGINT, value);
    }

    @Benchmark
    public int select() {
        int kept = 0;
        for (Vector[] columns : batches) {
            kept += filter.select(columns, Selection.first(Batch.CAPACITY)).count();
        }
        return kept;
    }
}
