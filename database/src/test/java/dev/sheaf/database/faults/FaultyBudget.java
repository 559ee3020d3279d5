package dev.sheaf.database.faults;

import dev.sheaf.exec.memory.MemoryAccount;
import dev.sheaf.exec.memory.MemoryBudget;

/** Refuses memory that it has. */
final class FaultyBudget extends MemoryBudget {
    private final Fault fault;

    FaultyBudget(Fault fault) {
        super(Long.MAX_VALUE);
        this.fault = fault;
    }

    @Override
    protected boolean take(long bytes, MemoryAccount asker) {
        return !(bytes > 0 && fault.strikes()) && super.take(bytes, asker);
    }

    @Override
    protected boolean takeIfPlentiful(long bytes) {
        return !(bytes > 0 && fault.strikes()) && super.takeIfPlentiful(bytes);
    }
}
