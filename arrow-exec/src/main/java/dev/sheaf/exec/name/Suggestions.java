package dev.sheaf.exec.name;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a user probably meant. Case is ignored, and of equally near names the first wins. */
public final class Suggestions {
    /** Comparing takes quadratic time and memory, and nobody types a longer name. */
    private static final int MAX_COMPARED_LENGTH = 200;

    private Suggestions() {}

    /** What to append to a message about an unknown name: {@code . Did you mean "salary"?}, or nothing. */
    public static String hint(String name, Collection<String> candidates) {
        return nearest(name, candidates)
                .map(nearest -> ". Did you mean \"" + nearest + "\"?")
                .orElse("");
    }

    /** The nearest candidate that shares about half of its letters with {@code name}. */
    public static Optional<String> nearest(String name, Collection<String> candidates) {
        return candidates.stream()
                .filter(candidate -> Math.max(name.length(), candidate.length()) <= MAX_COMPARED_LENGTH)
                .filter(candidate -> 2 * distance(name, candidate) <= Math.max(name.length(), candidate.length()))
                .min(Comparator.comparingInt(candidate -> distance(name, candidate)));
    }

    /** Whether {@code name} is one of the candidates, but for a slip in at most a quarter of its letters. */
    public static boolean isMisspelling(String name, Collection<String> candidates) {
        return nearest(name, candidates)
                .filter(nearest -> 4 * distance(name, nearest) <= Math.max(name.length(), nearest.length()))
                .isPresent();
    }

    /** The fewest insertions, deletions, replacements and swaps of neighbours that turn one name into the other. */
    private static int distance(String first, String second) {
        char[] left = first.toLowerCase(Locale.ROOT).toCharArray();
        char[] right = second.toLowerCase(Locale.ROOT).toCharArray();
        int[][] edits = new int[left.length + 1][right.length + 1];
        Arrays.setAll(edits[0], j -> j);
        for (int i = 1; i <= left.length; i++) {
            edits[i][0] = i;
            for (int j = 1; j <= right.length; j++) {
                int replaced = edits[i - 1][j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1);
                edits[i][j] = Math.min(replaced, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
                if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[left.length][right.length];
    }
}
