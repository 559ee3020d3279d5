package dev.sheaf.database;

import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.datasource.FileFormats;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.streams.StreamHost;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lends a session's planner, threads, budget, clock and settings to its streams. */
record SessionHost(FileFormats formats, QueryRunner runner, InstantSource clock) implements StreamHost {
    @Override
    public MemoryBudget budget() {
        return runner.budget();
    }

    @Override
    public Policy policy() {
        return new Policy(
                runner.setting(Setting.INCREMENTAL_INGESTION),
                runner.setting(Setting.RETAIN_RAW_DATA),
                runner.setting(Setting.SHARING));
    }

    /** The work is the stream's, so it does not end at the deadline of the statement that happens to start it. */
    @Override
    public Map<Integer, SheafException> run(List<Job> jobs) {
        List<QueryOutput> outputs =
                runner.startTogether(jobs.stream().map(Job::plan).toList(), runner.options(), new Cancellation());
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
