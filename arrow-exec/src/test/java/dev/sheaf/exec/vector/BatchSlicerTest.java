package dev.sheaf.exec.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchSlicerTest {
    private final MemoryReservation memory = new MemoryBudget(10_000_000).reservation("Test");
    private final int quota = (int) TextQuota.bytesPerBatch(memory);
    private final BatchSlicer slicer = new BatchSlicer(memory);

    @Test
    void shortStringsPassAsTheyAre() {
        var batch = new Batch(new Vector[] {repeating(10, 20)}, Selection.first(Batch.CAPACITY));
        assertThat(slicer.forEachSlice(batch, batch::equals)).isTrue();
    }

    @Test
    void theNextDictionaryIsMeasuredAgain() {
        assertThat(sliceSizes(repeating(1), 10)).containsExactly(10);
        assertThat(sliceSizes(repeating(quota / 4), 10)).containsExactly(4, 4, 2);
    }

    @Test
    void aRowOverTheQuotaTravelsAlone() {
        assertThat(sliceSizes(repeating(1, 1, 2 * quota), 7)).containsExactly(2, 1, 2, 1, 1);
    }

    @Test
    void aConstantCountsForEveryRow() {
        assertThat(sliceSizes(new ConstantVector(repeating(quota / 2).base()), 5))
                .containsExactly(2, 2, 1);
    }

    private List<Integer> sliceSizes(Vector column, int rows) {
        var sizes = new ArrayList<Integer>();
        slicer.forEachSlice(new Batch(new Vector[] {column}, Selection.first(rows)), slice -> {
            assertThat(slice.rows().rows()[0])
                    .isEqualTo(sizes.stream().mapToInt(size -> size).sum());
            return sizes.add(slice.count());
        });
        return sizes;
    }

    /** Rows that cycle through entries of these lengths. */
    private DictionaryVector repeating(int... lengths) {
        var entries = new BytesVector(lengths.length, memory);
        for (int entry = 0; entry < lengths.length; entry++) {
            entries.allocate(entry, lengths[entry]);
        }
        int[] ids = IntStream.range(0, Batch.CAPACITY)
                .map(row -> row % lengths.length)
                .toArray();
        return new DictionaryVector(entries, lengths.length, DictionaryVector.nextGeneration(), ids);
    }
}
