package dev.sheaf.datasource.held;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HeldChunkTest {
    private final MemoryReservation memory = MemoryReservation.unbudgeted();

    private HeldChunk.Draft draft(DataType type, List<Scalar> values, Random random) {
        var encoder = new ChunkEncoder(type, values.size(), memory);
        for (int from = 0, count; from < values.size(); from += count) {
            count = Math.min(values.size() - from, 1 + random.nextInt(random.nextBoolean() ? 40 : Batch.CAPACITY));
            FlatVector batch = FlatVector.allocate(type, count, memory);
            for (int i = 0; i < count; i++) {
                batch.set(i, values.get(from + i));
            }
            encoder.append(batch, Selection.first(count));
        }
        return encoder.finish();
    }

    private HeldChunk.Draft draft(DataType type, int rows, IntFunction<Scalar> value) {
        return draft(type, IntStream.range(0, rows).mapToObj(value).toList(), new Random(1));
    }

    private static Scalar value(DataType type, long seed) {
        double[] special = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY};
        return switch (type.kind()) {
            case VARCHAR -> Scalar.ofText(seed == 0 ? "" : "é".repeat(seed % 101 == 1 ? 200 : 1) + seed);
            case DOUBLE -> Scalar.ofDouble(type, seed >= 0 && seed < 4 ? special[(int) seed] : (double) seed / 8);
            case DECIMAL, INTERVAL -> Scalar.ofBits(type, seed % 7 == 3 ? seed % 1000 : seed >> 63, seed);
            default -> Scalar.ofLong(type, seed);
        };
    }

    @Test
    void everyWindowGivesBackTheBitsThatWentInAndTheBoundsHoldThem() {
        var types = List.of(
                DataType.BIGINT,
                DataType.TIMESTAMP,
                DataType.DOUBLE,
                DataType.VARCHAR,
                DataType.decimal(38, 2),
                DataType.INTERVAL);
        long[] spans = {1, 5, 129, 1000, 32_769, 1L << 31, Long.MAX_VALUE};
        for (int seed = 0; seed < 126; seed++) {
            var random = new Random(seed);
            DataType type = types.get(seed % types.size());
            long span = spans[seed % spans.length];
            double nulls = new double[] {0, 0, 0.1, 1}[random.nextInt(4)];
            Stream<Scalar> drawn = Stream.generate(() -> random.nextDouble() < nulls
                            ? Scalar.nullOf(type)
                            : value(type, random.nextLong(-span, span)))
                    .limit(1 + random.nextInt(random.nextInt(4) == 0 ? 100 : 7000));
            List<Scalar> values = (random.nextBoolean() ? drawn.sorted() : drawn).toList();
            HeldChunk chunk = draft(type, values, random).hold(() -> {});
            checkWindows(chunk, values, random);
            checkBounds(chunk, values);
            chunk.unpin();
        }
    }

    private void checkWindows(HeldChunk chunk, List<Scalar> values, Random random) {
        var windows = new ChunkWindows(1, memory);
        for (double share : new double[] {1, 0.5, 0.01, 1}) {
            int first = random.nextInt(values.size());
            int[] picked = IntStream.range(0, Math.min(values.size() - first, Batch.CAPACITY))
                    .filter(row -> row == 0 || random.nextDouble() < share)
                    .toArray();
            var rows = new Selection();
            System.arraycopy(picked, 0, rows.rows(), 0, picked.length);
            Vector window = windows.read(0, chunk, first, rows.setCount(picked.length));
            assertThat(Arrays.stream(picked)
                            .mapToObj(row -> window.get(row, chunk.type()))
                            .toList())
                    .isEqualTo(Arrays.stream(picked)
                            .mapToObj(row -> values.get(first + row))
                            .toList());
            assertThat(chunk.get(first)).isEqualTo(values.get(first));
        }
    }

    private static void checkBounds(HeldChunk chunk, List<Scalar> values) {
        Bounds[] blocks = new BlockZones(values.size(), _ -> chunk).bounds(0);
        assertThat(IntStream.range(0, values.size())
                        .filter(row -> !allows(chunk.zones().whole(), values.get(row))
                                || !allows(blocks[row / ZoneMap.BLOCK_ROWS], values.get(row))))
                .isEmpty();
        assertThat((long) chunk.zones().nullCount())
                .isEqualTo(values.stream().filter(Scalar::isNull).count());
    }

    private static boolean allows(Bounds bounds, Scalar value) {
        return value.isNull()
                ? bounds.nulls()
                : bounds.ranges().stream()
                        .anyMatch(range -> (range.min() == null || range.min().compareTo(value) <= 0)
                                && (range.max() == null || range.max().compareTo(value) >= 0));
    }

    @Test
    void smallNumbersAndRepeatedTextTakeOneByteARow() {
        assertThat(draft(DataType.BIGINT, 20_000, row -> value(DataType.BIGINT, row % 100))
                        .bytes())
                .isLessThan(21_000);
        assertThat(draft(DataType.VARCHAR, 20_000, row -> Scalar.ofText("status " + row % 3))
                        .bytes())
                .isLessThan(21_000);
    }

    @Test
    void aDictionaryThatOverflowsLosesNoRow() {
        IntFunction<Scalar> value = row -> Scalar.ofText("v" + row / 2);
        HeldChunk chunk = draft(DataType.VARCHAR, 70_000, value).hold(() -> {});
        assertThat(chunk.hasDictionary()).isFalse();
        assertThat(IntStream.range(0, 70_000).filter(row -> !chunk.get(row).equals(value.apply(row))))
                .isEmpty();
    }

    @Test
    void onlyClusteredValuesKeepBoundsForEachBlock() {
        HeldChunk sorted =
                draft(DataType.BIGINT, 5000, row -> value(DataType.BIGINT, row)).hold(() -> {});
        HeldChunk mixed = draft(DataType.BIGINT, 5000, row -> value(DataType.BIGINT, row % 9))
                .hold(() -> {});
        assertThat(sorted.zones().blocks().get(1).ranges())
                .containsExactly(new Range(value(DataType.BIGINT, 2048), value(DataType.BIGINT, 4095)));
        assertThat(mixed.zones().blocks()).isEmpty();
    }

    @Test
    void memoryIsFreedWithTheLastPin() {
        var isFreed = new AtomicBoolean();
        HeldChunk chunk = draft(DataType.BIGINT, 20_000, row -> value(DataType.BIGINT, row))
                .hold(() -> isFreed.set(true));
        assertThat(chunk.tryPin()).isTrue();
        chunk.unpin();
        assertThat(chunk.get(7).low()).isEqualTo(7);
        assertThat(isFreed).isFalse();
        chunk.unpin();
        assertThat(isFreed).isTrue();
        assertThat(chunk.tryPin()).isFalse();
        assertThatThrownBy(() -> chunk.get(7)).isInstanceOf(IllegalStateException.class);
    }
}
