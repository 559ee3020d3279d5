package dev.sheaf.datasource.memory;

import dev.sheaf.datasource.held.HeldChunk;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.exec.type.Scalar;
import java.util.concurrent.atomic.AtomicInteger;

/** A chunk of a table. Row groups of several versions share it if an update left its column alone. */
final class TableChunk {
    private final HeldChunk held;
    private final MemoryReservation memory;
    private final ValueHashes hashes;
    private final Reclaimer reclaimer;
    private final long birth;
    private final AtomicInteger holders = new AtomicInteger(1);

    TableChunk(HeldChunk.Draft draft, TableSpace space) {
        memory = space.account().sibling();
        reclaimer = space.reclaimer();
        birth = reclaimer.now();
        memory.reserve(draft.bytes());
        try {
            held = draft.hold(() -> {});
        } catch (RuntimeException | Error failure) {
            memory.close();
            throw failure;
        }
        hashes = new ValueHashes(held, memory.sibling());
    }

    HeldChunk held() {
        return held;
    }

    boolean mayContain(Scalar value) {
        return hashes.mayContain(value);
    }

    TableChunk retain() {
        holders.incrementAndGet();
        return this;
    }

    /** The last holder gives the memory back to the budget. Statements that have seen the rows can still read them. */
    void release() {
        if (holders.decrementAndGet() == 0) {
            hashes.close();
            memory.close();
            reclaimer.retire(birth, held::unpin);
        }
    }
}
