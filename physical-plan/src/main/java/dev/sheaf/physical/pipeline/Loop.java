package dev.sheaf.physical.pipeline;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the iterations of one recursion share. Only the worker that runs the recursion changes it. */
public final class Loop {
    private final List<RowBuffer> slots;
    private final MemoryReservation memory;
    private final IdentityHashMap<Exec, Object> kept = new IdentityHashMap<>();

    public Loop(List<RowBuffer> inputs, MemoryReservation memory) {
        this.slots = new ArrayList<>(inputs);
        this.memory = memory;
    }

    /** The rows that the step reads. Those of slot 0 change between iterations. */
    public List<RowBuffer> slots() {
        return slots;
    }

    /** Lasts for all iterations. */
    public MemoryReservation memory() {
        return memory;
    }

    /** Leaves {@code state} for the operator's later iterations. */
    public void keep(Exec owner, Object state) {
        kept.put(owner, state);
    }

    public @Nullable Object kept(Exec owner) {
        return kept.get(owner);
    }
}
