package dev.sheaf.benchmarks;

import dev.sheaf.exec.hash.JoinIndex;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import java.util.SplittableRandom;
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

/** Building and probing a join's index, per row. Half the probes find a match. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(JoinBenchmark.ROWS)
public class JoinBenchmark {
    static final int ROWS = 1 << 18;

    /** The distance between neighbouring keys: close ones are ranked in a bitmap, distant ones hashed. */
    @Param({"4", "1000003"})
    public long stride;

    private final Selection hits = new Selection();
    private final int[] heads = new int[Batch.CAPACITY];
    private List<Vector[]> buildBatches = List.of();
    private List<Vector[]> probeBatches = List.of();
    private JoinIndex index = JoinIndex.create(List.of(), 0, 1, MemoryReservation.unbudgeted());

    @Setup
    public void prepare() {
        buildBatches =
                KeyBatches.of(LongStream.range(0, ROWS).map(key -> key * stride).toArray());
        probeBatches = KeyBatches.of(new SplittableRandom(1)
                .longs(ROWS, 0, 2L * ROWS)
                .map(key -> key * stride)
                .toArray());
        index = build();
    }

    @Benchmark
    public JoinIndex build() {
        MemoryReservation memory = MemoryReservation.unbudgeted();
        RowBuffer rows = KeyBatches.collect(buildBatches, memory);
        JoinIndex built =
                JoinIndex.create(List.of(new JoinIndex.Key(rows.column(0), DataType.BIGINT, false)), ROWS, 1, memory);
        built.fill(0);
        return built;
    }

    @Benchmark
    public int probe() {
        JoinIndex.Lookup lookup = index.newLookup();
        int matches = 0;
        for (Vector[] batch : probeBatches) {
            lookup.find(batch, KeyBatches.ALL_ROWS, heads, hits);
            matches += hits.count();
        }
        return matches;
    }
}
