package dev.sheaf.physical.sort;

import dev.sheaf.exec.sort.SortColumn;
import java.util.List;

/** What the reader of {@link SortedRows} needs of the order. */
public sealed interface Arrangement {
    /** The sort keys. */
    List<SortColumn> keys();

    /** Rows that tie on these, a prefix of the keys, must come in one morsel. */
    List<SortColumn> together();

    /** All rows in order, across any number of morsels. The first {@code offset} need only be the right rows. */
    record Ordered(List<SortColumn> keys, long offset) implements Arrangement {
        @Override
        public List<SortColumn> together() {
            return keys;
        }
    }

    /**
     * All rows in order, for a reader that numbers them: each morsel is told how many rows precede it. That is not known of runs on disk, so they are merged as one morsel.
     */
    record Counted(List<SortColumn> keys, List<SortColumn> together) implements Arrangement {}

    /** Each partition in order and in one morsel, and the partitions in any order. Without keys there is one. */
    record Partitioned(List<SortColumn> keys, List<SortColumn> together) implements Arrangement {}
}
