package dev.sheaf.database;

import dev.sheaf.database.admission.PreparedPlan;
import dev.sheaf.database.result.Deadlines;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.database.settings.Settings;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.optimizer.QueryPlanner;
import dev.sheaf.physical.runtime.Execution;
import dev.sheaf.physical.runtime.PhysicalPlan;
import dev.sheaf.physical.runtime.Replanner;
import dev.sheaf.physical.runtime.WorkerPool;
import dev.sheaf.physical.spill.SpillSpace;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What all the queries of a database run on. Thread-safe. */
final class Resources implements AutoCloseable {
    private final MemoryBudget budget;
    private final SpillSpace disk =
            new SpillSpace(Setting.TEMP_DIRECTORY.defaultValue(), Setting.MAX_TEMP_DIRECTORY_SIZE.defaultValue());
    private final WorkerPool workers = new WorkerPool(Setting.THREADS.defaultValue());
    private final Deadlines deadlines = new Deadlines();
    private final Set<Execution> executions = ConcurrentHashMap.newKeySet();
    private boolean isClosed;

    Resources(MemoryBudget budget) {
        this.budget = budget;
    }

    MemoryBudget budget() {
        return budget;
    }

    SpillSpace disk() {
        return disk;
    }

    Deadlines deadlines() {
        return deadlines;
    }

    void configure(Settings settings) {
        budget.setLimit(settings.get(Setting.MEMORY_LIMIT));
        disk.configure(settings.get(Setting.TEMP_DIRECTORY), settings.get(Setting.MAX_TEMP_DIRECTORY_SIZE));
        workers.setThreads(settings.get(Setting.THREADS));
    }

    WorkerPool workers() {
        return workers;
    }

    Execution start(PreparedPlan plan) {
        return start(plan.physical(), QueryPlanner.replanner(plan.queries()));
    }

    synchronized Execution start(PhysicalPlan plan, Replanner replanner) {
        if (isClosed) {
            throw new SheafException(ErrorKind.CANCELLED, "The database is closed");
        }
        var execution = Execution.start(plan, replanner, workers, budget, disk);
        executions.add(execution);
        execution.whenEnded(() -> executions.remove(execution));
        return execution;
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        // These are ending on other threads, and the workers must outlast them.
        executions.forEach(Execution::close);
        deadlines.close();
        workers.close();
    }
}
