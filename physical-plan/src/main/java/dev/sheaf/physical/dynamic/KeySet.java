package dev.sheaf.physical.dynamic;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/** The keys of a join's build side, perhaps with false positives. Immutable. */
public interface KeySet {
    /** Whether a key may lie between {@code min} and {@code max}, inclusive. */
    boolean mayContainAny(Scalar min, Scalar max);

    /** Every key, if there are few enough to look each up in a file's bloom filter; otherwise empty. */
    List<Scalar> few();

    /** Writes to {@code kept} the rows that may hold a key. It may be {@code rows} itself. No string may be NULL. */
    void select(Vector values, Selection rows, Selection kept);
}
