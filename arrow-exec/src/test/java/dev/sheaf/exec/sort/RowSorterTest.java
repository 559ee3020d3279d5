package dev.sheaf.exec.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.hash.RandomKeys;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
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
            RowSorter.sort(RandomKeys.buffer(rows, types, random), keys, sorted, MemoryReservation.unbudgeted());
            assertThat(sorted)
                    .isEqualTo(IntStream.range(0, size)
                            .boxed()
                            .sorted(order)
                            .mapToInt(row -> row)
                            .toArray());
        }
    }

    private static Comparator<Integer> comparator(List<List<Scalar>> rows, SortColumn key) {
        Comparator<Scalar> values = key.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
        return Comparator.comparing(
                row -> rows.get(row).get(key.index()),
                Comparator.<Scalar, Boolean>comparing(value -> value.isNull() != key.nullsFirst())
                        .thenComparing(values));
    }
}
