package dev.sheaf.exec.eval;

import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/**
 * The loop of a comparison or membership test. Floats and intervals arrive as their order keys.
 *
 * <p>The loops write every row to the output and advance by a 0 or 1 that is computed by arithmetic. A conditional
 * would become a branch whenever the first batches that the JIT compiler sees happen to be predictable.
 */
interface Matcher {
    /** Writes the matching ones of {@code rows}, where no operand is NULL, to {@code output}, and counts them. */
    int match(Vector[] operands, Selection rows, int[] output);
}
