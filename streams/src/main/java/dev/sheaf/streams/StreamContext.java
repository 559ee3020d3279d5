package dev.sheaf.streams;

import dev.sheaf.datasource.FileFormats;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.optimizer.PlannerOptions;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What streams need of their session. Thread-safe. */
public interface StreamContext {
    /** The settings that concern streams. */
    record Policy(boolean incrementalIngestion, boolean retainRawData, PlannerOptions.Sharing sharing) {}

    /** A plan of one root, and who borrows its batches. */
    record Job(Plan plan, Consumer<Batch> consumer) {}

    MemoryBudget budget();

    FileFormats formats();

    Policy policy();

    InstantSource clock();

    /** Runs the jobs as one batch, to their ends, and returns the failures by the positions of their jobs. */
    Map<Integer, SheafException> run(List<Job> jobs);

    /** Runs one plan to its end, or throws. */
    default void run(Plan plan, Consumer<Batch> consumer) {
        SheafException failure = run(List.of(new Job(plan, consumer))).get(0);
        if (failure != null) {
            throw failure;
        }
    }
}
