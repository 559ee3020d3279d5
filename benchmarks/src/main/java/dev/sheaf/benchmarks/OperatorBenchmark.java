package dev.sheaf.benchmarks;

import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.spill.BatchStore;
import dev.sheaf.physical.spill.SpillSpace;
import dev.sheaf.storage.TempFolder;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Collecting, buffering, grouping and sorting one column, per row: the figures behind the cost model. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(OperatorBenchmark.ROWS)
public class OperatorBenchmark {
    static final int ROWS = 1 << 18;

    private final int[] groups = new int[Batch.CAPACITY];
    private List<Vector[]> fewKeys = List.of();
    private List<Vector[]> distinctKeys = List.of();

    @Setup
    public void prepare() {
        fewKeys = KeyBatches.of(new SplittableRandom(1).longs(ROWS, 0, 100).toArray());
        distinctKeys =
                KeyBatches.of(new SplittableRandom(2).longs(ROWS, 0, 1L << 32).toArray());
    }

    @Benchmark
    public RowBuffer collect() {
        return KeyBatches.collect(distinctKeys, MemoryReservation.unbudgeted());
    }

    @Benchmark
    public int buffer() {
        try (var store = new BatchStore(
                KeyBatches.TYPES,
                MemoryReservation.unbudgeted(),
                new SpillSpace(TempFolder.DEFAULT, 0).spiller("Benchmark", new Metrics()))) {
            List<BatchStore.Ticket> tickets = distinctKeys.stream()
                    .map(batch -> store.put(new Batch(batch, KeyBatches.ALL_ROWS)))
                    .toList();
            return tickets.stream()
                    .mapToInt(ticket -> store.take(ticket).count())
                    .sum();
        }
    }

    @Benchmark
    public GroupTable findGroups() {
        return group(fewKeys);
    }

    @Benchmark
    public GroupTable addGroups() {
        return group(distinctKeys);
    }

    private GroupTable group(List<Vector[]> batches) {
        var table = new GroupTable(KeyBatches.TYPES, MemoryReservation.unbudgeted());
        batches.forEach(batch -> table.findOrAdd(batch, KeyBatches.ALL_ROWS, groups));
        return table;
    }

    @Benchmark
    public int[] sort() {
        MemoryReservation memory = MemoryReservation.unbudgeted();
        int[] order = IntStream.range(0, ROWS).toArray();
        RowSorter.sort(
                KeyBatches.collect(distinctKeys, memory),
                List.of(new SortColumn(0, "key", DataType.BIGINT, false, false)),
                order,
                memory);
        return order;
    }
}
