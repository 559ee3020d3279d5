package dev.sheaf.error;

/** The category of a {@link SheafException}. Later releases may add categories. */
public enum ErrorKind {
    /** The text is not valid in its language. */
    SYNTAX,
    /** A table, column, function or setting is unknown, ambiguous or already taken. */
    NAME,
    /** The statement parses but has no meaning: mismatched types, a misplaced aggregate, a bad option. */
    INVALID,
    /** The statement is meaningful, but Sheaf does not implement it. */
    UNSUPPORTED,
    /** A value is at fault: an overflow, a division by zero, text that does not convert. */
    DATA,
    /** A file is missing, unreadable, unwritable or corrupt. */
    FILE,
    /** The memory budget or another stated limit is exhausted. */
    RESOURCE,
    /** The query was cancelled. */
    CANCELLED,
    /** The query ran past its deadline. */
    TIMEOUT,
    /** A defect in Sheaf. */
    INTERNAL,
    /** The application's own code threw: a function, a custom table or a record. The cause is what it threw. */
    EXTENSION,
    /** Another transaction committed a change to the same thing first. Running this one again may succeed. */
    CONFLICT
}
