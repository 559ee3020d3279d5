package dev.sheaf.physical.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.OperatorFixture;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SortExecsTest extends OperatorFixture {
    private static final List<SortColumn> KEYS =
            List.of(new SortColumn(0, "c0", DataType.BIGINT, true, true), ascending(1));

    /** Enough for several buckets. */
    private static final List<List<Long>> INPUT = rows(140_000, i -> row(scattered(i, 1009), -i));

    private static final List<List<Long>> SORTED = INPUT.stream()
            .sorted(Comparator.<List<Long>, Long>comparing(
                            List::getFirst, Comparator.nullsFirst(Comparator.reverseOrder()))
                    .thenComparing(List::getLast))
            .toList();

    @ParameterizedTest
    @EnumSource
    void sorts(Memory memory) {
        assertThat(rowsOf(new SortExec(table(INPUT), KEYS, 0), memory)).isEqualTo(SORTED);
    }

    @ParameterizedTest
    @CsvSource({"1,AMPLE", "1500,AMPLE", "50000,AMPLE", "50000,SHORT"})
    void topKGetsItsFirstRowsRight(int count, Memory memory) {
        assertThat(rowsOf(new TopKExec(table(INPUT), KEYS, count, null), memory).subList(0, count))
                .isEqualTo(SORTED.subList(0, count));
    }

    @ParameterizedTest
    @CsvSource({"1,AMPLE", "70001,AMPLE", "139999,AMPLE", "70001,SHORT"})
    void getsTheRowsAfterAnOffsetRight(int offset, Memory memory) {
        List<List<Long>> rows = rowsOf(new SortExec(table(INPUT), KEYS, offset), memory);
        assertThat(rows.subList(offset, rows.size())).isEqualTo(SORTED.subList(offset, SORTED.size()));
    }

    @Test
    void sortsNoRows() {
        assertThat(rowsOf(new SortExec(table(2, List.of()), KEYS, 0))).isEmpty();
    }
}
