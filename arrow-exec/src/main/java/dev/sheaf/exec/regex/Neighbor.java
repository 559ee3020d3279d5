package dev.sheaf.exec.regex;

/** What lies on one side of a place in a text, as far as an {@link Assertion} cares. */
enum Neighbor {
    EDGE,
    NEWLINE,
    WORD,
    OTHER;

    static Neighbor of(int character) {
        if (character == '\n') {
            return NEWLINE;
        }
        return CharSet.WORD.contains(character) ? WORD : OTHER;
    }
}
