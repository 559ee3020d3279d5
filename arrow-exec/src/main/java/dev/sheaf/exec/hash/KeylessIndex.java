package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import java.util.Arrays;

/** One chain of all the rows, which makes a hash join a nested-loop join. */
final class KeylessIndex extends JoinIndex {
    KeylessIndex(int rows, MemoryReservation memory) {
        super(memory.ints(rows));
    }

    @Override
    public int parts() {
        return 1;
    }

    @Override
    public void fill(int part) {
        Arrays.setAll(next, row -> row + 1 < next.length ? row + 1 : END);
        hasDuplicates = next.length > 1;
    }

    @Override
    public Lookup newLookup() {
        return (_, rows, heads, hits) -> {
            Arrays.fill(heads, 0, rows.end(), 0);
            hits.setSlice(rows, 0, next.length == 0 ? 0 : rows.count());
        };
    }
}
