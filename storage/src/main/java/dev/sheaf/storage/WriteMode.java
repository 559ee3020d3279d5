package dev.sheaf.storage;

/** What partitioned output does to the files that its folder already has. The names are also stored, by a commit. */
public enum WriteMode {
    /** The folder must be empty or missing. */
    CREATE,

    /** All go. */
    OVERWRITE,

    /** In each partition that is written, the numbered files of the same format go: {@code data_0.csv}, and so on. */
    OVERWRITE_OR_IGNORE,

    /** All stay. */
    APPEND
}
