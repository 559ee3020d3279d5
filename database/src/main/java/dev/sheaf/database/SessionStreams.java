package dev.sheaf.database;

import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.datasource.FileFormats;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.streams.StreamContext;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Lends a database's workers, budget and clock to a stream, with the planner settings of the session that created it. */
record SessionStreams(DatabaseInstance database, QueryRunner creator) implements StreamContext {
    @Override
    public FileFormats formats() {
        return database.formats();
    }

    @Override
    public InstantSource clock() {
        return database.clock();
    }

    @Override
    public MemoryBudget budget() {
        return creator.budget();
    }

    @Override
    public Policy policy() {
        return new Policy(
                creator.setting(Setting.INCREMENTAL_INGESTION),
                creator.setting(Setting.RETAIN_RAW_DATA),
                creator.setting(Setting.SHARING));
    }

    /** The work is the stream's, so it does not end at the deadline of the statement that happens to start it. */
    @Override
    public Map<Integer, SheafException> run(List<Job> jobs) {
        List<Supplier<Plan>> plans =
                jobs.stream().<Supplier<Plan>>map(job -> job::plan).toList();
        List<QueryOutput> outputs =
                new Batches(database.streamRunner(), new Cancellation()).start(plans, creator.options());
        var failures = new TreeMap<Integer, SheafException>();
        for (int position = 0; position < jobs.size(); position++) {
            Job job = jobs.get(position);
            try (QueryOutput output = outputs.get(position)) {
                Failures.guard(() -> {
                    for (Batch batch = output.next(); batch != null; batch = output.next()) {
                        job.consumer().accept(batch);
                    }
                    return job;
                });
            } catch (SheafException e) {
                failures.put(position, e);
            }
        }
        return failures;
    }
}
