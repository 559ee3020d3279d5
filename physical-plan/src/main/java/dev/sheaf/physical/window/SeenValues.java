package dev.sheaf.physical.window;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;

/** The distinct arguments that a {@link RunningAggregate} has taken so far. */
final class SeenValues {
    private final MemoryReservation memory;
    private final GroupTable values;
    private final int[] valueOfRow = new int[Batch.CAPACITY];
    private boolean[] seen = {};

    SeenValues(CallSite call, MemoryReservation memory) {
        this.memory = memory;
        this.values =
                new GroupTable(call.arguments().stream().map(Argument::type).toList(), memory);
    }

    /** Narrows {@code rows} to those whose arguments have not come before. */
    void dropRepeats(Vector[] arguments, Selection rows) {
        values.findOrAdd(arguments, rows, valueOfRow);
        seen = memory.grow(seen, values.size());
        int kept = 0;
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            rows.rows()[kept] = row;
            kept += seen[valueOfRow[row]] ? 0 : 1;
            seen[valueOfRow[row]] = true;
        }
        rows.setCount(kept);
    }
}
