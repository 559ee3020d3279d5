package dev.sheaf.optimizer.sharing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sheaf.physical.scan.ScanProvider;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReaderSelectionTest {
    private static final int PARTS = 6;

    private final Random random = new Random(11);

    @Test
    void matchesBruteForce() {
        int partial = 0;
        for (int round = 0; round < 500; round++) {
            double[] choreCosts = random.doubles(5, 1e3, 1e5).toArray();
            List<ScanShape.Reader> readers = Stream.generate(() -> reader(choreCosts))
                    .limit(2 + random.nextInt(7))
                    .toList();
            double least = LongStream.range(0, 1L << readers.size())
                    .mapToDouble(mask -> cost(readers, BitSet.valueOf(new long[] {mask})))
                    .min()
                    .orElseThrow();
            BitSet chosen = ReaderSelection.choose(readers);
            assertThat(cost(readers, chosen)).isCloseTo(least, within(0.1));
            partial += chosen.isEmpty() || chosen.cardinality() == readers.size() ? 0 : 1;
        }
        assertThat(partial).as("rounds in which only some readers share").isGreaterThan(100);
    }

    private ScanShape.Reader reader(double[] choreCosts) {
        var chores = new LinkedHashMap<Object, Double>();
        random.ints(1 + random.nextInt(3), 0, choreCosts.length).forEach(chore -> chores.put(chore, choreCosts[chore]));
        var parts = new ScanProvider.Parts(PARTS, BitSet.valueOf(new long[] {random.nextInt(1 << PARTS)}));
        var shape = new ScanShape(
                List.of(),
                chores,
                parts,
                new ScanShape.Visit(Set.of(), random.nextInt(5) == 0 ? 0.3 : 1),
                random.nextDouble(1e5),
                random.nextDouble(5e4));
        return new ScanShape.Reader(shape, random.nextInt(3) == 0);
    }

    private static double cost(List<ScanShape.Reader> readers, BitSet sharing) {
        return ScanShape.costTogether(sharing.stream()
                        .mapToObj(i -> readers.get(i).unstopped())
                        .toList())
                + IntStream.range(0, readers.size())
                        .filter(i -> !sharing.get(i))
                        .mapToDouble(i -> readers.get(i).shape().costAlone())
                        .sum();
    }
}
