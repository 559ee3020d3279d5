package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.doubleAt;
import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.textAt;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.DOUBLE;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;

/** The functions that say how much two texts differ. */
public final class Distances {
    private Distances() {}

    public static List<Overload> functions() {
        return List.of(
                function("levenshtein", "The fewest characters to insert, delete or replace to get the other text.")
                        .alias("editdist3")
                        .takes(VARCHAR, VARCHAR)
                        .returns(BIGINT)
                        .neverFails()
                        .kernel(longPerRow((in, row) -> edits(characters(in[0], row), characters(in[1], row)))),
                function("hamming", "At how many positions two texts of one length differ.")
                        .alias("mismatches")
                        .takes(VARCHAR, VARCHAR)
                        .returns(BIGINT)
                        .kernel(longPerRow((in, row) -> mismatches(characters(in[0], row), characters(in[1], row)))),
                function("damerau_levenshtein", "As `levenshtein`, where swapping two neighbours is one edit too.")
                        .takes(VARCHAR, VARCHAR)
                        .returns(BIGINT)
                        .neverFails()
                        .kernelWith((_, memory) -> longPerRow(
                                (in, row) -> editsWithSwaps(characters(in[0], row), characters(in[1], row), memory))),
                function(
                                "jaccard",
                                "The share of all their distinct characters that the texts have in common. Neither may be empty.")
                        .takes(VARCHAR, VARCHAR)
                        .returns(DOUBLE)
                        .kernel(similarity(Distances::jaccard)),
                function("jaro_similarity", "Jaro's similarity, from 0 to 1, or 0 if that is below a cutoff.")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(DOUBLE)
                        .returns(DOUBLE)
                        .neverFails()
                        .kernel(similarity(Distances::jaro)),
                function("jaro_winkler_similarity", "The same, with more weight on a common start.")
                        .takes(VARCHAR, VARCHAR)
                        .optionally(DOUBLE)
                        .returns(DOUBLE)
                        .neverFails()
                        .kernel(similarity(Distances::jaroWinkler)));
    }

    private static Kernel similarity(ToDoubleBiFunction<int[], int[]> measure) {
        return longPerRow((in, row) -> {
            double similarity = measure.applyAsDouble(characters(in[0], row), characters(in[1], row));
            return Double.doubleToRawLongBits(in.length > 2 && similarity < doubleAt(in[2], row) ? 0 : similarity);
        });
    }

    private static double jaccard(int[] left, int[] right) {
        if (left.length == 0 || right.length == 0) {
            throw KernelErrors.data("Function jaccard needs texts that are not empty");
        }
        long all = IntStream.concat(IntStream.of(left), IntStream.of(right))
                .distinct()
                .count();
        return (double) (IntStream.of(left).distinct().count()
                        + IntStream.of(right).distinct().count()
                        - all)
                / (double) all;
    }

    /** Equal characters match if they lie within half the longer text of each other. */
    private static double jaro(int[] left, int[] right) {
        int reach = Math.max(0, Math.max(left.length, right.length) / 2 - 1);
        var taken = new BitSet();
        var matched = new int[left.length];
        int matches = 0;
        for (int i = 0; i < left.length; i++) {
            Checkpoint.tick();
            for (int j = Math.max(0, i - reach); j < Math.min(right.length, i + reach + 1); j++) {
                if (left[i] == right[j] && !taken.get(j)) {
                    taken.set(j);
                    matched[matches++] = left[i];
                    break;
                }
            }
        }
        int[] partners = taken.stream().map(j -> right[j]).toArray();
        long swaps = IntStream.range(0, matches)
                        .filter(i -> matched[i] != partners[i])
                        .count()
                / 2;
        double count = matches;
        return matches == 0 ? 0 : (count / left.length + count / right.length + (count - (double) swaps) / count) / 3;
    }

    /** Winkler's constants: above 0.7, each of up to four common first characters closes a tenth of the gap to 1. */
    private static double jaroWinkler(int[] left, int[] right) {
        double similarity = jaro(left, right);
        int differs = Arrays.mismatch(left, right);
        int prefix = Math.min(differs < 0 ? left.length : differs, 4);
        return similarity > 0.7 ? similarity + prefix * 0.1 * (1 - similarity) : similarity;
    }

    /**
     * Lowrance and Wagner's distance, in which a swapped pair may have edits between them. A swap that pays has its
     * characters adjacent in at least one text, so three rows of costs and one of saved ones will do.
     */
    private static long editsWithSwaps(int[] from, int[] to, MemoryReservation memory) {
        int far = from.length + to.length + 1;
        try (MemoryReservation scratch = memory.sibling()) {
            int[] costs = scratch.ints(to.length + 1);
            int[] above = scratch.ints(to.length + 1);
            int[] twoAbove = scratch.ints(to.length + 1);
            // For each column, the cost of a swap that began at its last match, less the row in which that was.
            int[] begun = scratch.ints(to.length + 1);
            Arrays.setAll(costs, j -> j);
            Arrays.fill(begun, far);
            for (int i = 1; i <= from.length; i++) {
                Checkpoint.tick();
                int[] spare = twoAbove;
                twoAbove = above;
                above = costs;
                costs = spare;
                costs[0] = i;
                int begunInRow = far;
                for (int j = 1; j <= to.length; j++) {
                    boolean matches = from[i - 1] == to[j - 1];
                    int cost = Math.min(above[j - 1] + (matches ? 0 : 1), Math.min(above[j], costs[j - 1]) + 1);
                    if (matches) {
                        begun[j] = j > 1 ? above[j - 2] - i : far;
                        begunInRow = i > 1 ? twoAbove[j - 1] - j : far;
                    } else {
                        cost = j > 1 && from[i - 1] == to[j - 2] ? Math.min(cost, begun[j] + i) : cost;
                        cost = i > 1 && from[i - 2] == to[j - 1] ? Math.min(cost, begunInRow + j) : cost;
                    }
                    costs[j] = cost;
                }
            }
            return costs[to.length];
        }
    }

    private static int[] characters(FlatVector vector, int row) {
        return textAt(vector, row).codePoints().toArray();
    }

    /** {@code costs[j]} is the distance from the part of {@code from} read so far to the first j of {@code to}. */
    private static long edits(int[] from, int[] to) {
        int[] costs = IntStream.rangeClosed(0, to.length).toArray();
        for (int character : from) {
            Checkpoint.tick();
            int diagonal = costs[0]++;
            for (int j = 1; j <= to.length; j++) {
                int replacing = diagonal + (character == to[j - 1] ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replacing, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[to.length];
    }

    private static long mismatches(int[] left, int[] right) {
        if (left.length != right.length) {
            throw KernelErrors.data(
                    "Function hamming needs texts of equal length, not " + left.length + " and " + right.length);
        }
        return IntStream.range(0, left.length).filter(i -> left[i] != right[i]).count();
    }
}
