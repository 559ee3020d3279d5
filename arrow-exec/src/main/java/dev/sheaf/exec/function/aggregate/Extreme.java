package dev.sheaf.exec.function.aggregate;

/** An end of a type's order. */
enum Extreme {
    LEAST,
    GREATEST;

    /** Whether a candidate that compares with the current value as {@code order} is nearer to this end. */
    boolean prefers(int order) {
        return this == LEAST ? order < 0 : order > 0;
    }
}
