package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.textAt;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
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
                        .kernel(longPerRow((in, row) -> mismatches(characters(in[0], row), characters(in[1], row)))));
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
