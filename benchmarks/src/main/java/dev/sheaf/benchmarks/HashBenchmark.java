package dev.sheaf.benchmarks;

import dev.sheaf.exec.hash.KeyHasher;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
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

/** Nanoseconds per row of hashing one key column. Run it with {@code -XX:-UseSuperWord} too, to see what SIMD gains. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(SyntheticColumns.ROWS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class HashBenchmark {
    /** Integers in an encoding, or strings of up to so many bytes. */
    @Param({"flat", "dictionary", "16", "128"})
    public String key = "flat";

    private final int[] hashes = new int[Batch.CAPACITY];
    private List<DataType> types = List.of();
    private Vector[] batches = {};

    @Setup
    public void prepare() {
        var data = new SyntheticColumns();
        boolean isText = Character.isDigit(key.charAt(0));
        types = List.of(isText ? DataType.VARCHAR : DataType.BIGINT);
        batches = isText ? data.strings(Integer.parseInt(key)) : data.column(key, Batch.CAPACITY);
    }

    @Benchmark
    public int[] hash() {
        for (Vector batch : batches) {
            KeyHasher.hash(new Vector[] {batch}, types, KeyBatches.ALL_ROWS, hashes);
        }
        return hashes;
    }
}
