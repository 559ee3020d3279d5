package dev.sheaf.benchmarks;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.sheaf.exec.vector.Batch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Why vectors are Java arrays: the same filter, dictionary gather and sum over arrays and over off-heap segments, in
 * milliseconds for six million rows. The cold runs are a fresh JVM's first rows, which is all that a short query gets.
 */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class VectorStorageBenchmark {
    private static final int ROWS = Batch.CAPACITY;
    private static final int BATCHES = 6_000_000 / ROWS;
    private static final int ENTRIES = 100;
    private static final long LIMIT = ENTRIES / 2;

    private final SplittableRandom random = new SplittableRandom(1);
    private final long[] keys = random.longs(ROWS, 0, ENTRIES).toArray();
    private final int[] ids = random.ints(ROWS, 0, ENTRIES).toArray();
    private final long[] entries = random.longs(ENTRIES, 0, 1_000_000).toArray();
    private final int[] rows = new int[ROWS];
    private final long[] values = new long[ROWS];

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment keySegment = arena.allocateFrom(JAVA_LONG, keys);
    private final MemorySegment idSegment = arena.allocateFrom(JAVA_INT, ids);
    private final MemorySegment entrySegment = arena.allocateFrom(JAVA_LONG, entries);
    private final MemorySegment valueSegment = arena.allocateFrom(JAVA_LONG, values);

    @Benchmark
    @BenchmarkMode(Mode.AverageTime)
    @Warmup(iterations = 3, time = 1)
    @Measurement(iterations = 5, time = 1)
    @Fork(1)
    public long warmArrays() {
        return overArrays();
    }

    @Benchmark
    @BenchmarkMode(Mode.AverageTime)
    @Warmup(iterations = 3, time = 1)
    @Measurement(iterations = 5, time = 1)
    @Fork(1)
    public long warmSegments() {
        return overSegments();
    }

    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @Warmup(iterations = 0)
    @Measurement(iterations = 1)
    @Fork(10)
    public long coldArrays() {
        return overArrays();
    }

    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @Warmup(iterations = 0)
    @Measurement(iterations = 1)
    @Fork(10)
    public long coldSegments() {
        return overSegments();
    }

    private long overArrays() {
        long total = 0;
        for (int batch = 0; batch < BATCHES; batch++) {
            int count = filter(keys, rows);
            gather(entries, ids, rows, count, values);
            total += sum(values, rows, count);
        }
        return total;
    }

    private long overSegments() {
        long total = 0;
        for (int batch = 0; batch < BATCHES; batch++) {
            int count = filter(keySegment, rows);
            gather(entrySegment, idSegment, rows, count, valueSegment);
            total += sum(valueSegment, rows, count);
        }
        return total;
    }

    private static int filter(long[] keys, int[] rows) {
        int count = 0;
        for (int row = 0; row < ROWS; row++) {
            rows[count] = row;
            count += (int) ((keys[row] - LIMIT) >>> 63);
        }
        return count;
    }

    private static int filter(MemorySegment keys, int[] rows) {
        int count = 0;
        for (int row = 0; row < ROWS; row++) {
            rows[count] = row;
            count += (int) ((keys.getAtIndex(JAVA_LONG, row) - LIMIT) >>> 63);
        }
        return count;
    }

    private static void gather(long[] entries, int[] ids, int[] rows, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[rows[i]] = entries[ids[rows[i]]];
        }
    }

    private static void gather(MemorySegment entries, MemorySegment ids, int[] rows, int count, MemorySegment values) {
        for (int i = 0; i < count; i++) {
            values.setAtIndex(JAVA_LONG, rows[i], entries.getAtIndex(JAVA_LONG, ids.getAtIndex(JAVA_INT, rows[i])));
        }
    }

    private static long sum(long[] values, int[] rows, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values[rows[i]];
        }
        return sum;
    }

    private static long sum(MemorySegment values, int[] rows, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values.getAtIndex(JAVA_LONG, rows[i]);
        }
        return sum;
    }
}
