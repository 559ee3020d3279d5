package dev.sheaf.catalog;

import java.util.BitSet;

/**
 * Which rows of one version of a table a later version has deleted or updated, by their positions in the earlier. The
 * later has the rows that were not deleted, in their order, and then any new ones. Nobody changes the sets.
 *
 * <p>For example, if of rows 0 to 3 one statement deletes row 1, and the next then updates the row at position 2,
 * together they have deleted row 1 and updated row 3.
 */
public record RowChanges(BitSet deleted, BitSet updated) {
    /** All that an insert does to the rows that were there. */
    public static final RowChanges NONE = new RowChanges(new BitSet(), new BitSet());

    /** These changes and then {@code next}, whose positions are those of the version that these give. */
    RowChanges then(RowChanges next) {
        if (next.deleted.isEmpty() && next.updated.isEmpty()) {
            return this;
        }
        BitSet allDeleted = earlier(next.deleted);
        allDeleted.or(deleted);
        BitSet allUpdated = earlier(next.updated);
        allUpdated.or(updated);
        allUpdated.andNot(allDeleted);
        return new RowChanges(allDeleted, allUpdated);
    }

    /** Leaves out the changes to rows that were added after the first {@code rows}. */
    RowChanges within(int rows) {
        return new RowChanges(deleted.get(0, rows), updated.get(0, rows));
    }

    boolean overlaps(RowChanges other) {
        return deleted.intersects(other.deleted)
                || deleted.intersects(other.updated)
                || updated.intersects(other.deleted)
                || updated.intersects(other.updated);
    }

    /** Where rows that were not deleted are in the later version. */
    BitSet later(BitSet positions) {
        var moved = new BitSet();
        int gaps = 0;
        int gap = deleted.nextSetBit(0);
        for (int row = positions.nextSetBit(0); row >= 0; row = positions.nextSetBit(row + 1)) {
            for (; gap >= 0 && gap < row; gap = deleted.nextSetBit(gap + 1)) {
                gaps++;
            }
            moved.set(row - gaps);
        }
        return moved;
    }

    /** The inverse of {@link #later}. */
    private BitSet earlier(BitSet positions) {
        var origins = new BitSet();
        int gaps = 0;
        int gap = deleted.nextSetBit(0);
        for (int row = positions.nextSetBit(0); row >= 0; row = positions.nextSetBit(row + 1)) {
            for (; gap >= 0 && gap <= row + gaps; gap = deleted.nextSetBit(gap + 1)) {
                gaps++;
            }
            origins.set(row + gaps);
        }
        return origins;
    }
}
