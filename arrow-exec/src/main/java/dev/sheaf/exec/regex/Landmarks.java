package dev.sheaf.exec.regex;

import dev.sheaf.exec.text.ByteSearch;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** What every match of a pattern has, and a search can look for faster than an automaton runs. */
final class Landmarks {
    private final boolean startsText;
    private final boolean endsText;

    /** The literal that every match begins with, and the longest that it holds if that is longer. Either may be empty. */
    private final byte[] prefix;

    private final byte[] inner;

    Landmarks(Node tree) {
        List<Node> parts = new ArrayList<>();
        flatten(tree, parts);
        startsText = !parts.isEmpty() && parts.getFirst() == Assertion.TEXT_START;
        endsText = !parts.isEmpty() && parts.getLast() == Assertion.TEXT_END;
        List<StringBuilder> literals = new ArrayList<>(List.of(new StringBuilder()));
        for (Node part : parts) {
            if (part instanceof Node.OneOf(CharSet characters) && characters.isSingle() && isEncodable(characters)) {
                literals.getLast().appendCodePoint(characters.first(0));
            } else if (!(part instanceof Assertion)) {
                literals.add(new StringBuilder());
            }
        }
        prefix = literals.getFirst().toString().getBytes(StandardCharsets.UTF_8);
        StringBuilder longest = literals.stream()
                .reduce((best, literal) -> literal.length() > best.length() ? literal : best)
                .orElseThrow();
        inner = longest.length() > literals.getFirst().length()
                ? longest.toString().getBytes(StandardCharsets.UTF_8)
                : new byte[0];
    }

    private static void flatten(Node node, List<Node> parts) {
        switch (node) {
            case Node.Group group -> flatten(group.body(), parts);
            case Node.Sequence sequence -> sequence.parts().forEach(part -> flatten(part, parts));
            default -> parts.add(node);
        }
    }

    private static boolean isEncodable(CharSet single) {
        return Character.getType(single.first(0)) != Character.SURROGATE;
    }

    boolean startsText() {
        return startsText;
    }

    boolean endsText() {
        return endsText;
    }

    /** The first place from {@code from} at which a match may start, or -1. */
    int firstCandidate(Subject text, int from) {
        if (ByteSearch.find(text.data, from, text.end, inner, 0, inner.length) < 0) {
            return -1;
        }
        return ByteSearch.find(text.data, from, text.end, prefix, 0, prefix.length);
    }
}
