package dev.sheaf.fuzz;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Damages valid inputs a little, so that most of each still reaches the code behind the first check. */
public final class Mutator {
    /** A quoted text, a number, a word, white space, or any other character. */
    private static final Pattern TOKEN = Pattern.compile("(?s)'[^'\n]*'|\\d+(?:\\.\\d+)?|\\w+|\\s+|.");

    private static final List<String> EDGE_NUMBERS =
            List.of(("0 1 -1 2 38 39 127 128 2048 2049 65536 2147483647 2147483648 -2147483648 9223372036854775807"
                            + " -9223372036854775808 9223372036854775808 99999999999999999999999999999999999999 0.0"
                            + " 0.00000000000000000000000000000000000001 1e308 1e-320 1e999999999999 NULL")
                    .split(" ", -1));

    private static final List<String> EDGE_TEXTS = List.of(
            "",
            " ",
            "\\",
            "%",
            "\"",
            "\0",
            "\r",
            "\n",
            "é",
            "\uD83D\uDE00",
            "\uFEFF",
            "(",
            "[",
            "{",
            "-",
            "NaN",
            "infinity",
            "0000-00-00",
            "294247-01-10",
            "24:00:00",
            "2147483647 months");

    private static final long[] EDGE_WORDS = {
        0, 1, -1, 127, 128, 255, 65_535, 1 << 24, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE
    };

    private static final int MAX_SPAN = 8;

    private Mutator() {}

    public static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Changes a few tokens of {@code original}. New ones come from the {@code corpus}, or are edge values. */
    public static String text(Random random, String original, List<String> corpus) {
        List<String> tokens = tokens(original);
        do {
            List<String> donor = tokens(random.nextBoolean() ? original : pick(random, corpus));
            if (tokens.isEmpty() || donor.isEmpty()) {
                break;
            }
            change(random, tokens, donor);
        } while (random.nextInt(3) == 0);
        return String.join("", tokens);
    }

    private static List<String> tokens(String text) {
        return TOKEN.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(ArrayList::new));
    }

    private static void change(Random random, List<String> tokens, List<String> donor) {
        List<String> span = span(random, tokens);
        switch (random.nextInt(10)) {
            case 0 -> span.clear();
            case 1 -> span.addAll(List.copyOf(span));
            case 2 -> span.addAll(span(random, donor));
            case 3 -> span.set(0, pick(random, random.nextBoolean() ? EDGE_TEXTS : donor));
            case 4, 5, 6 -> replaceLiteral(random, tokens);
            default -> replaceWord(random, tokens, donor);
        }
    }

    private static List<String> span(Random random, List<String> tokens) {
        int from = random.nextInt(tokens.size());
        return tokens.subList(from, Math.min(tokens.size(), from + 1 + random.nextInt(MAX_SPAN)));
    }

    /** Leaves the syntax whole, and so reaches what lies behind the parser. */
    private static void replaceLiteral(Random random, List<String> tokens) {
        int at = find(random, tokens, token -> token.matches("(?s)\\d.*|'.*'"));
        String token = tokens.get(at);
        if (token.length() < 2 || !token.startsWith("'")) {
            tokens.set(at, pick(random, EDGE_NUMBERS));
        } else if (random.nextBoolean()) {
            tokens.set(at, "'" + pick(random, EDGE_TEXTS) + "'");
        } else {
            tokens.set(at, "'" + text(random, token.substring(1, token.length() - 1), EDGE_TEXTS) + "'");
        }
    }

    private static void replaceWord(Random random, List<String> tokens, List<String> donor) {
        Predicate<String> isWord = token -> token.matches("[A-Za-z]\\w*");
        tokens.set(find(random, tokens, isWord), donor.get(find(random, donor, isWord)));
    }

    /** The position of a token of the kind, or of any token if there is none. */
    private static int find(Random random, List<String> tokens, Predicate<String> kind) {
        List<Integer> found = IntStream.range(0, tokens.size())
                .filter(at -> kind.test(tokens.get(at)))
                .boxed()
                .toList();
        return found.isEmpty() ? random.nextInt(tokens.size()) : pick(random, found);
    }

    /** A copy of the same length with a few changes, each of which starts in the range. */
    public static byte[] bytes(Random random, byte[] original, int from, int to) {
        byte[] bytes = original.clone();
        do {
            int at = random.nextInt(from, to);
            int room = bytes.length - at;
            switch (random.nextInt(6)) {
                case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                case 1 -> bytes[at] += (byte) random.nextInt(-4, 5);
                case 2 -> bytes[at] = (byte) random.nextInt();
                case 3 -> {
                    long word = EDGE_WORDS[random.nextInt(EDGE_WORDS.length)];
                    for (int i = Math.min(room, 1 << random.nextInt(4)) - 1; i >= 0; i--) {
                        bytes[at + i] = (byte) (word >> (i * Byte.SIZE));
                    }
                }
                // Makes a variable-length integer huge.
                case 4 -> Arrays.fill(bytes, at, at + Math.min(room, 1 + random.nextInt(4)), (byte) 0xFF);
                default -> {
                    int source = random.nextInt(from, to);
                    int length = Math.min(Math.min(room, bytes.length - source), 1 + random.nextInt(MAX_SPAN));
                    System.arraycopy(original, source, bytes, at, length);
                }
            }
        } while (random.nextBoolean());
        return bytes;
    }

    /** A number near the original, or at the edge of some width. */
    public static long number(Random random, long original) {
        return random.nextBoolean() ? original + random.nextInt(-3, 4) : EDGE_WORDS[random.nextInt(EDGE_WORDS.length)];
    }
}
