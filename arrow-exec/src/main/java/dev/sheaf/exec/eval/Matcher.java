package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/**
 * The loop of a comparison or membership test. A comparison gets floats and intervals as their order keys.
 *
 * <p>The loops write every row to the output and advance by a 0 or 1 that is computed by arithmetic. A conditional
 * would become a branch whenever the first batches that the JIT compiler sees happen to be predictable.
 */
interface Matcher {
    /** Makes {@code output} the matching ones of {@code rows}, where no operand is NULL. */
    void match(Vector[] operands, Selection rows, Selection output);
}
