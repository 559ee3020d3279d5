package dev.sheaf.benchmarks;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.function.registry.Resolved;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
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

/** Nanoseconds per row of updating aggregate states, once the rows' groups are known. No groups means ungrouped. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(SyntheticColumns.ROWS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class AccumulatorBenchmark {
    private static final int DISTINCT_VALUES = 1000;

    @Param({"sum", "avg", "count", "max"})
    public String function = "sum";

    @Param({"decimal", "double"})
    public String type = "decimal";

    @Param({"0", "2", "1000", "2000000"})
    public int groupCount;

    @Param({"flat", "dictionary"})
    public String encoding = "flat";

    private final Vector[][] batches = new Vector[SyntheticColumns.BATCHES][];
    private final int[][] groups = new int[SyntheticColumns.BATCHES][];
    private Accumulator accumulator = accumulatorOf(function);

    private Accumulator accumulatorOf(String name) {
        List<Argument> arguments =
                List.of(Argument.of(type.equals("double") ? DataType.DOUBLE : DataType.decimal(15, 2)));
        Resolved<AggregateFunction> resolved = FunctionRegistry.builtIn().resolveAggregate(name, arguments);
        return resolved.function()
                .accumulator(new CallSite(arguments, resolved.signature().result()), MemoryReservation.unbudgeted());
    }

    @Setup
    public void prepare() {
        var data = new SyntheticColumns();
        Vector[] values = data.column(encoding, DISTINCT_VALUES);
        Arrays.setAll(batches, batch -> new Vector[] {values[batch]});
        Arrays.setAll(groups, _ -> data.ids(Math.max(groupCount, 1)));
        accumulator = accumulatorOf(function);
        accumulator.ensureGroups(Math.max(groupCount, 1));
    }

    @Benchmark
    public Accumulator add() {
        Selection rows = Selection.first(Batch.CAPACITY);
        for (int batch = 0; batch < batches.length; batch++) {
            if (groupCount == 0) {
                accumulator.addUngrouped(batches[batch], rows);
            } else {
                accumulator.add(groups[batch], batches[batch], rows);
            }
        }
        return accumulator;
    }
}
