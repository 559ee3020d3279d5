package dev.sheaf.exec.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class HashTablesTest {
    private final Random random = new Random(3);
    private final MemoryReservation memory = MemoryReservation.unbudgeted();

    /** The spread grows, so that each table passes from its direct or cached form to hashing. */
    @ParameterizedTest
    @MethodSource("dev.sheaf.exec.hash.RandomKeys#keyTypes")
    void equalKeysAndNoOthersShareAGroup(List<DataType> types) {
        var table = new GroupTable(types, memory);
        var expected = new TreeMap<List<Scalar>, Integer>(RandomKeys::compare);
        var groups = new int[Batch.CAPACITY];
        for (int spread : new int[] {4, 4, 40, 40, 5_000, 5_000, Integer.MAX_VALUE, 40}) {
            List<List<Scalar>> rows = RandomKeys.rows(types, Batch.CAPACITY, spread, random);
            table.findOrAdd(RandomKeys.columns(rows, types, random), Selection.first(rows.size()), groups);
            assertThat(IntStream.range(0, rows.size()))
                    .allMatch(row -> expected.computeIfAbsent(rows.get(row), _ -> groups[row]) == groups[row]);
            assertThat(table.size()).isEqualTo(expected.size());
        }
        assertThat(expected.values()).doesNotHaveDuplicates();
    }

    /**
     * Small dictionaries get stable codes, large ones sparse codes, and those without a generation are searched for runs. Each
     * is replaced several times, by one with the same values under other ids.
     */
    @ParameterizedTest
    @CsvSource({"40, true", "2000, true", "9000, true", "9000, false"})
    void entriesOfDictionariesKeepTheirGroups(int entries, boolean haveGenerations) {
        List<DataType> types =
                List.of(DataType.VARCHAR, DataType.VARCHAR, DataType.INTEGER, DataType.VARCHAR, DataType.VARCHAR);
        var table = new GroupTable(types, memory);
        var expected = new HashMap<List<Scalar>, Integer>();
        var groups = new int[Batch.CAPACITY];
        for (int round = 0; round < 3; round++) {
            List<DictionaryVector> dictionaries = types.stream()
                    .map(type -> dictionary(type, entries, haveGenerations))
                    .toList();
            for (int batch = 0; batch < 8; batch++) {
                int[] picks = random.ints(Batch.CAPACITY, 0, 500).toArray();
                var keys = new Vector[types.size()];
                Arrays.setAll(
                        keys,
                        key -> dictionaries
                                .get(key)
                                .withIds(IntStream.range(0, Batch.CAPACITY)
                                        .map(row -> picks[row / 4] * (key * 6 + 1) % entries)
                                        .toArray()));
                table.findOrAdd(keys, Selection.first(Batch.CAPACITY), groups);

                assertThat(IntStream.range(0, Batch.CAPACITY))
                        .allMatch(row -> groups[row]
                                == expected.computeIfAbsent(
                                        IntStream.range(0, keys.length)
                                                .mapToObj(key -> keys[key].get(row, types.get(key)))
                                                .toList(),
                                        _ -> groups[row]));
            }
        }
        assertThat(expected.values()).doesNotHaveDuplicates().hasSize(table.size());
    }

    /** Some of its entries are equal, and some are NULL. */
    private DictionaryVector dictionary(DataType type, int entries, boolean hasGeneration) {
        FlatVector values = FlatVector.allocate(type, entries, memory);
        for (int entry = 0; entry < entries; entry++) {
            int value = random.nextInt(30);
            Scalar present = type.isBytes() ? Scalar.ofBytes(type, new byte[value]) : Scalar.ofLong(type, value);
            values.set(entry, value == 7 ? Scalar.nullOf(type) : present);
        }
        return new DictionaryVector(
                values,
                entries,
                hasGeneration ? DictionaryVector.nextGeneration() : DictionaryVector.TRANSIENT,
                new int[0]);
    }

    @Test
    void keysWithTheSameHashStayApart() {
        var firstWithHash = new HashMap<Integer, Long>();
        long key = 1L << 40;
        while (firstWithHash.putIfAbsent(KeyHasher.hash(key), key) == null) {
            key = random.nextLong();
        }
        List<Scalar> colliding = Stream.of(key, firstWithHash.get(KeyHasher.hash(key)), key)
                .map(each -> Scalar.ofLong(DataType.BIGINT, each))
                .toList();
        var groups = new int[3];
        new GroupTable(List.of(DataType.BIGINT), memory)
                .findOrAdd(
                        new Vector[] {RandomKeys.vector(colliding, DataType.BIGINT, random)},
                        Selection.first(3),
                        groups);
        assertThat(groups).containsExactly(0, 1, 0);
    }

    @ParameterizedTest
    @MethodSource("dev.sheaf.exec.hash.RandomKeys#keyTypes")
    void aJoinIndexChainsExactlyTheRowsOfEachKey(List<DataType> types) {
        boolean nullsMatch = types.size() > 1;
        int spread = types.size() > 1 ? 60 : 30_000;
        List<List<Scalar>> build = RandomKeys.rows(types, 70_000, spread, random);
        RowBuffer stored = RandomKeys.buffer(build, types, random);
        List<JoinIndex.Key> keys = IntStream.range(0, types.size())
                .mapToObj(i -> new JoinIndex.Key(stored.column(i), types.get(i), nullsMatch))
                .toList();
        JoinIndex index = JoinIndex.create(keys, build.size(), 2, memory);
        assertThat(index.parts()).isEqualTo(2);
        IntStream.range(0, index.parts()).forEach(index::fill);
        var expected = new TreeMap<List<Scalar>, List<Integer>>(RandomKeys::compare);
        IntStream.range(0, build.size())
                .filter(row -> nullsMatch || !build.get(row).getFirst().isNull())
                .forEach(row -> expected.computeIfAbsent(build.get(row), _ -> new ArrayList<>())
                        .add(row));

        List<List<Scalar>> probe = RandomKeys.rows(types, Batch.CAPACITY, 2 * spread, random);
        var heads = new int[Batch.CAPACITY];
        var hits = new Selection();
        index.newLookup().find(RandomKeys.columns(probe, types, random), Selection.first(probe.size()), heads, hits);

        assertThat(Arrays.copyOf(hits.rows(), hits.count()))
                .containsExactly(IntStream.range(0, probe.size())
                        .filter(row -> expected.containsKey(probe.get(row)))
                        .toArray());
        for (int row : Arrays.copyOf(hits.rows(), hits.count())) {
            assertThat(IntStream.iterate(heads[row], at -> at != JoinIndex.END, at -> index.next()[at])
                            .boxed()
                            .toList())
                    .isEqualTo(expected.get(probe.get(row)));
        }
    }

    @Test
    void aBitmapIsNotFooledByValuesThatWrapAround() {
        List<Scalar> keys = LongStream.of(Long.MAX_VALUE - 70, Long.MAX_VALUE)
                .mapToObj(key -> Scalar.ofLong(DataType.BIGINT, key))
                .toList();
        KeyBitmap bitmap = KeyBitmap.of(
                RandomKeys.buffer(keys.stream().map(List::of).toList(), List.of(DataType.BIGINT), random)
                        .column(0),
                DataType.BIGINT,
                2,
                memory);
        List<Scalar> probes = LongStream.of(Long.MIN_VALUE, -71, -1, 0, Long.MAX_VALUE)
                .mapToObj(key -> Scalar.ofLong(DataType.BIGINT, key))
                .toList();
        var kept = new Selection();
        bitmap.select(RandomKeys.vector(probes, DataType.BIGINT, random), Selection.first(5), kept);
        assertThat(Arrays.copyOf(kept.rows(), kept.count())).containsExactly(4);
        assertThat(bitmap.containsAny(Long.MAX_VALUE - 69, Long.MAX_VALUE - 1)).isFalse();
        assertThat(bitmap.containsAny(Long.MIN_VALUE, Long.MAX_VALUE - 70)).isTrue();
    }
}
