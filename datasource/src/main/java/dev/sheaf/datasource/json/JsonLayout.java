package dev.sheaf.datasource.json;

/** How the rows of a file follow each other. */
enum JsonLayout {
    /** Values one after another, on one line each or not. */
    SERIES,
    /** A series in which no row spans lines, so that a line can be skipped without harm to the others. */
    LINES,
    /** The elements of one array. */
    ARRAY
}
