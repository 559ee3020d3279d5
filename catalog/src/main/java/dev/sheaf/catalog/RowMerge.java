package dev.sheaf.catalog;

import dev.sheaf.datasource.memory.MemoryTable;
import java.util.ArrayDeque;
import java.util.BitSet;

/**
 * Applies our changes to their version of a table. Both began at one version, and changed different rows of it.
 *
 * @param commonRows the number of rows in that version
 */
record RowMerge(int commonRows, MemoryTable ours, RowChanges ourChanges, MemoryTable theirs, RowChanges theirChanges) {
    /** What the merge does to their version. */
    RowChanges changes() {
        return new RowChanges(theirChanges.later(ourChanges.deleted()), theirChanges.later(ourChanges.updated()));
    }

    /** The caller holds it. */
    MemoryTable table() {
        RowChanges changes = changes();
        var kept = new BitSet();
        kept.set(0, commonRows - ourChanges.deleted().cardinality());
        BitSet notUpdated = ourChanges.later(ourChanges.updated());
        notUpdated.flip(0, Math.toIntExact(ours.exactRowCount().orElseThrow()));

        var steps = new ArrayDeque<MemoryTable>();
        try {
            steps.push(ours.without(notUpdated));
            steps.push(theirs.replacing(changes.updated(), steps.getFirst()));
            MemoryTable changed = steps.getFirst().without(changes.deleted());
            steps.push(changed);
            steps.push(ours.without(kept));
            return changed.append(steps.getFirst());
        } finally {
            steps.forEach(MemoryTable::release);
        }
    }
}
