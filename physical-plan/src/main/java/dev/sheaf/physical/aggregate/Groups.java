package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.hash.HashRouter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** A table of groups and their aggregates' states, in an account of its own. One thread fills it. */
final class Groups implements AutoCloseable {
    private final GroupLayout layout;
    private final MemoryReservation memory;
    private GroupTable table;
    private Accumulators accumulators;

    Groups(GroupLayout layout, MemoryReservation memory) {
        this.layout = layout;
        this.memory = memory;
        this.table = new GroupTable(layout.keyTypes(), memory);
        this.accumulators = new Accumulators(layout.states(), memory);
    }

    GroupTable table() {
        return table;
    }

    Accumulators accumulators() {
        return accumulators;
    }

    MemoryReservation memory() {
        return memory;
    }

    int size() {
        return table.size();
    }

    void findOrAdd(Vector[] keys, Selection rows, int[] groups) {
        table.findOrAdd(keys, rows, groups);
        accumulators.ensureGroups(table.size());
    }

    void findOrAdd(HashRouter router, int partition, int[] groups) {
        router.findOrAdd(partition, table, groups);
        accumulators.ensureGroups(table.size());
    }

    void findOrAddFrom(Groups source, int[] from, Vector[] keys, Selection rows, int[] groups) {
        table.findOrAddFrom(source.table, from, keys, rows, groups);
        accumulators.ensureGroups(table.size());
    }

    /** Whether the budget has no room for its arrays to double. A lone group stays, because it would have to come back whole. */
    boolean mustSpill() {
        return !memory.expect(memory.held() + table.bytesToIndex()) && size() > 1;
    }

    void clear() {
        memory.close();
        table = new GroupTable(layout.keyTypes(), memory);
        accumulators = new Accumulators(layout.states(), memory);
    }

    @Override
    public void close() {
        memory.close();
    }
}
