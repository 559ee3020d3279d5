package dev.sheaf.exec.function;

import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;

/** The loop of a scalar function. An instance belongs to one worker, and may keep scratch space. */
@FunctionalInterface
public interface Kernel {
    /**
     * Writes each of {@code rows} to the same position of {@code result}, which has been reset. The kernel of a strict
     * function gets only rows without a NULL argument. A string result may borrow the data of an argument.
     */
    void apply(FlatVector[] arguments, Selection rows, FlatVector result);
}
