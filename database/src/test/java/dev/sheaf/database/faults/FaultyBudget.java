package dev.sheaf.database.faults;

import dev.sheaf.exec.memory.MemoryBudget;

/** Refuses memory that it has. */
final class FaultyBudget extends MemoryBudget {
    private final Fault fault;

    FaultyBudget(Fault fault) {
        super(Long.MAX_VALUE);
        this.fault = fault;
    }

    @Override
    protected boolean tryTake(long bytes, long spare) {
        return !(bytes > 0 && fault.strikes()) && super.tryTake(bytes, spare);
    }
}
