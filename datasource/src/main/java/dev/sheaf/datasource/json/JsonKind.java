package dev.sheaf.datasource.json;

/** What one JSON value is. */
enum JsonKind {
    BOOLEAN,
    NUMBER,
    ARRAY,
    OBJECT,
    /** The string NaN, Infinity or -Infinity, which is how standard JSON carries those numbers. */
    NOT_FINITE,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    /** Any other string, and a number that no type holds. */
    TEXT;

    boolean isString() {
        return compareTo(NOT_FINITE) >= 0;
    }
}
