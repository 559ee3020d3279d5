package dev.sheaf.exec.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.hash.RandomKeys;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RowSorterTest {
    private final Random random = new Random(5);

    @ParameterizedTest
    @MethodSource("dev.sheaf.exec.hash.RandomKeys#keyTypes")
    void sortsStablyAsScalarsCompare(List<DataType> types) {
        for (int size : new int[] {0, 30, 30, 3_000, 3_000, 3_000}) {
            List<List<Scalar>> rows = RandomKeys.rows(types, size, 300, random);
            List<SortColumn> keys = IntStream.range(0, types.size())
                    .mapToObj(i -> new SortColumn(i, "k", types.get(i), random.nextBoolean(), random.nextBoolean()))
                    .toList();
            Comparator<Integer> order = keys.stream()
                    .map(key -> comparator(rows, key))
                    .reduce(Comparator::thenComparing)
                    .orElseThrow();
            int[] sorted = IntStream.range(0, size).toArray();
            RowBuffer buffer = RandomKeys.buffer(rows, types, random);
            RowSorter.sort(buffer, keys, sorted, MemoryReservation.unbudgeted());
            assertThat(sorted)
                    .isEqualTo(IntStream.range(0, size)
                            .boxed()
                            .sorted(order)
                            .mapToInt(row -> row)
                            .toArray());
            assertSplitsAsSorted(buffer, keys, sorted);
            assertSummariesAscend(buffer, keys.getFirst(), sorted);
        }
    }

    private static void assertSplitsAsSorted(RowBuffer buffer, List<SortColumn> keys, int[] sorted) {
        int firstSplitter = Math.max(sorted.length - 7, 1);
        int[] split = RowSorter.around(firstSplitter, buffer, keys, MemoryReservation.unbudgeted());
        for (int at = 0; at < sorted.length; at++) {
            if (sorted[at] >= firstSplitter) {
                assertThat(split[at]).isEqualTo(sorted[at]);
                assertThat(Arrays.stream(split, 0, at).sorted().toArray())
                        .isEqualTo(Arrays.stream(sorted, 0, at).sorted().toArray());
            }
        }
    }

    private static void assertSummariesAscend(RowBuffer buffer, SortColumn key, int[] sorted) {
        var words = new SortWords(buffer.column(key.index()), key);
        assertThat(Arrays.stream(sorted).mapToLong(words::summary).toArray()).isSorted();
    }

    private static Comparator<Integer> comparator(List<List<Scalar>> rows, SortColumn key) {
        Comparator<Scalar> values = key.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
        return Comparator.comparing(
                row -> rows.get(row).get(key.index()),
                Comparator.<Scalar, Boolean>comparing(value -> value.isNull() != key.nullsFirst())
                        .thenComparing(values));
    }
}
