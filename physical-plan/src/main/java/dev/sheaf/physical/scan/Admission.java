package dev.sheaf.physical.scan;

import java.util.BitSet;

/** What pruning concluded about a range of rows for one reader. */
public sealed interface Admission {
    Admission SKIP = new Skip();
    Admission READ = new Read(new BitSet());

    /** No row is wanted. */
    record Skip() implements Admission {}

    /** {@code proven} holds the positions of the reader's static filters that every row passes. */
    record Read(BitSet proven) implements Admission {}
}
