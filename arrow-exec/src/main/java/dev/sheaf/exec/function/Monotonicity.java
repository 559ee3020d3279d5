package dev.sheaf.exec.function;

/** How a result follows one argument while the others stay constant, wherever it is defined. Ties are allowed. */
public enum Monotonicity {
    INCREASING,
    DECREASING,
    NONE
}
