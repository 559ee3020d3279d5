package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.value.CellKind;

/**
 * One field of a {@link SampleRow}.
 *
 * @param text without its quotes, and with its spaces
 */
record Cell(String text, CellKind kind, boolean quoted) {
    static final Cell ABSENT = new Cell("", CellKind.EMPTY, false);

    boolean isEmpty() {
        return kind == CellKind.EMPTY;
    }

    boolean isText() {
        return kind == CellKind.TEXT;
    }

    boolean isValue() {
        return kind.isValue();
    }

    /** Whether it has several words, as titles do more often than the names of columns. */
    boolean isPhrase() {
        return text.strip().contains(" ");
    }
}
