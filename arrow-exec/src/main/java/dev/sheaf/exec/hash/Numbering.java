package dev.sheaf.exec.hash;

import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/**
 * One way to give distinct keys the numbers from zero. Besides parting the ways, the interface keeps the JIT from compiling
 * all of them into one method, which took it half a second.
 */
sealed interface Numbering permits AscendingTable, DirectTable, LeadingKeyTable, HashedTable {
    /** Row {@code id} is the key with that number. */
    RowBuffer keys();

    /**
     * Writes the number of each row {@code r} to {@code ids[r]}, or returns false if this way does not suit these keys. It
     * may have added some of them even so.
     */
    boolean findOrAdd(Vector[] columns, Selection rows, int[] ids);

    /** A more general way, which takes over the keys and keeps their numbers. */
    Numbering generalize();
}
