package dev.sheaf.optimizer.sharing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sheaf.optimizer.sharing.ExactSelection.Option;
import dev.sheaf.optimizer.sharing.ExactSelection.Piece;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExactSelectionTest {
    @Test
    void findsTheOptimumThatEnumerationFindsAndOftenBeatsItsSeed() {
        int improved = 0;
        for (int seed = 0; seed < 60; seed++) {
            List<List<Option>> readers = problem(new Random(seed), 6, 3);
            List<Integer> greedy = ExactSelection.greedy(readers);
            ExactSelection.Choice choice = ExactSelection.solve(readers, greedy);
            assertThat(choice.cost()).as("seed %d", seed).isCloseTo(cheapest(readers, List.of()), within(1e-4));
            assertThat(choice.cost()).isCloseTo(costOf(readers, choice.options()), within(1e-9));
            improved += choice.cost() < costOf(readers, greedy) - 1e-4 ? 1 : 0;
        }
        assertThat(improved).isGreaterThan(5);
    }

    /** Each reader can use two of three scans. Half of each scan would serve all, so the relaxation must be split. */
    @Test
    void branchesWhereTheRelaxationIsFractional() {
        List<List<Option>> readers = IntStream.range(0, 3)
                .mapToObj(reader -> List.of(
                        new Option(15, Set.of()),
                        new Option(0, Set.of(new Piece(reader, 20))),
                        new Option(0, Set.of(new Piece((reader + 1) % 3, 20)))))
                .toList();
        assertThat(ExactSelection.solve(readers, List.of(0, 0, 0)).cost()).isEqualTo(35);
    }

    @Test
    void aLargeProblemRepeatsIsNoWorseThanItsSeedAndStartsNoThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        for (int size : List.of(25, 400)) {
            List<List<Option>> readers = problem(new Random(size), size, 4);
            List<Integer> greedy = ExactSelection.greedy(readers);
            ExactSelection.Choice choice = ExactSelection.solve(readers, greedy);
            assertThat(choice.cost()).isLessThanOrEqualTo(costOf(readers, greedy) + 1e-6);
            assertThat(ExactSelection.solve(readers, greedy)).isEqualTo(choice);
        }
        assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before);
    }

    private static List<List<Option>> problem(Random random, int readers, int options) {
        List<Piece> pieces = IntStream.range(0, 8)
                .mapToObj(i -> new Piece(i, 20 + 60 * random.nextDouble()))
                .toList();
        Supplier<Option> option = () -> new Option(
                30 * random.nextDouble(),
                new LinkedHashSet<>(
                        random.ints(2, 0, pieces.size()).mapToObj(pieces::get).toList()));
        return Stream.generate(() -> Stream.generate(option).limit(options).toList())
                .limit(readers)
                .toList();
    }

    private static double cheapest(List<List<Option>> readers, List<Integer> chosen) {
        return chosen.size() == readers.size()
                ? costOf(readers, chosen)
                : IntStream.range(0, readers.get(chosen.size()).size())
                        .mapToDouble(next -> cheapest(
                                readers,
                                Stream.concat(chosen.stream(), Stream.of(next)).toList()))
                        .min()
                        .orElseThrow();
    }

    private static double costOf(List<List<Option>> readers, List<Integer> chosen) {
        List<Option> options = IntStream.range(0, readers.size())
                .mapToObj(i -> readers.get(i).get(chosen.get(i)))
                .toList();
        return options.stream().mapToDouble(Option::cost).sum()
                + options.stream()
                        .flatMap(option -> option.pieces().stream())
                        .distinct()
                        .mapToDouble(Piece::cost)
                        .sum();
    }
}
