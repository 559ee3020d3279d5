package dev.sheaf.exec.regex;

/** A condition on a place in the text. It matches no character. */
enum Assertion implements Node {
    TEXT_START,
    TEXT_END,
    LINE_START,
    LINE_END,
    WORD_BOUNDARY,
    NO_WORD_BOUNDARY;

    boolean holds(Neighbor before, Neighbor after) {
        return switch (this) {
            case TEXT_START -> before == Neighbor.EDGE;
            case TEXT_END -> after == Neighbor.EDGE;
            case LINE_START -> before == Neighbor.EDGE || before == Neighbor.NEWLINE;
            case LINE_END -> after == Neighbor.EDGE || after == Neighbor.NEWLINE;
            case WORD_BOUNDARY -> (before == Neighbor.WORD) != (after == Neighbor.WORD);
            case NO_WORD_BOUNDARY -> (before == Neighbor.WORD) == (after == Neighbor.WORD);
        };
    }

    /** The same condition for a text that is read backward. */
    Assertion mirrored() {
        return switch (this) {
            case TEXT_START -> TEXT_END;
            case TEXT_END -> TEXT_START;
            case LINE_START -> LINE_END;
            case LINE_END -> LINE_START;
            case WORD_BOUNDARY, NO_WORD_BOUNDARY -> this;
        };
    }

    @Override
    public int items() {
        return 1;
    }

    @Override
    public boolean canBeEmpty() {
        return true;
    }
}
