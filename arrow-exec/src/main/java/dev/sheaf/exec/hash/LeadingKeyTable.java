package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;

/**
 * Numbers keys of several columns for as long as one dense integer column determines the others, as a customer's id does
 * its name and address. No file declares that, so the other columns are compared, but they are never hashed.
 */
final class LeadingKeyTable implements Numbering {
    private final List<DataType> types;
    private final int leader;
    private final MemoryReservation memory;
    private final DirectTable direct;
    private final RowBuffer keys;
    private final KeyMatcher matcher = new KeyMatcher();
    private final Selection known = new Selection();
    private final Selection mismatches = new Selection();

    LeadingKeyTable(List<DataType> types, int leader, MemoryReservation memory) {
        this.types = types;
        this.leader = leader;
        this.memory = memory;
        this.direct = new DirectTable(types.get(leader), memory);
        this.keys = new RowBuffer(types, 0, memory);
    }

    @Override
    public RowBuffer keys() {
        return keys;
    }

    @Override
    public boolean findOrAdd(Vector[] columns, Selection rows, int[] ids) {
        if (!direct.findOrAdd(new Vector[] {columns[leader]}, rows, ids)) {
            return false;
        }
        keys.append(columns, direct.added());
        matcher.findMismatches(columns, types, keys, ids, known.setDifference(rows, direct.added()), mismatches);
        return mismatches.isEmpty();
    }

    @Override
    public Numbering generalize() {
        direct.discardPages();
        direct.discardKeys();
        return HashedTable.of(keys, types, memory);
    }
}
