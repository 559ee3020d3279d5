package dev.sheaf.database.admission;

import dev.sheaf.error.SheafException;
import dev.sheaf.physical.runtime.Execution;
import dev.sheaf.physical.runtime.ResultStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The queries of one call, and the equal calls that have attached to it. Its {@link AdmissionQueue} guards all that changes. */
final class Submission {
    private final long session;
    private final PreparedPlan plan;
    private final @Nullable Profile profile;
    private final long arrivedAt;

    /** One for each query. */
    private final List<AdmittedResult> results;

    /** The equal submissions that came before it started. */
    private final List<Submission> attached = new ArrayList<>();

    private @Nullable Run run;
    private int firstRoot;

    /** An execution, with its number in the log and how many queries it was planned for. */
    record Run(Execution execution, long number, int size) {}

    Submission(
            long session, PreparedPlan plan, @Nullable Profile profile, List<AdmittedResult> results, long arrivedAt) {
        this.arrivedAt = arrivedAt;
        this.session = session;
        this.plan = plan;
        this.profile = profile;
        this.results = results;
    }

    long session() {
        return session;
    }

    PreparedPlan plan() {
        return plan;
    }

    int size() {
        return results.size();
    }

    long arrivedAt() {
        return arrivedAt;
    }

    /** Only a submission that {@link #mayShare} has one. */
    Profile profile() {
        return Objects.requireNonNull(profile);
    }

    boolean mayShare() {
        return profile != null;
    }

    boolean hasStarted() {
        return run != null;
    }

    /** Whether it has yet to start, or wants a worker. A paused query does not. */
    boolean isActive() {
        Run started = run;
        if (started == null) {
            return results.stream().anyMatch(AdmittedResult::isWaiting)
                    || attached.stream().anyMatch(Submission::isActive);
        }
        return started.execution.isRunnable()
                && IntStream.range(firstRoot, firstRoot + size())
                        .anyMatch(root -> started.execution.finishedAt(root).isEmpty());
    }

    /** Gives {@code other}, which is equal and has not started, the same rows, unless some have been delivered. */
    boolean tryAttach(Submission other) {
        if (run == null) {
            attached.add(other);
            return true;
        }
        List<ResultStream> streams = attach(run);
        if (streams != null) {
            deliver(run, other.results, streams, true);
        }
        return streams != null;
    }

    private @Nullable List<ResultStream> attach(Run started) {
        var streams = new ArrayList<ResultStream>();
        for (int root = firstRoot; root < firstRoot + size(); root++) {
            ResultStream stream = started.execution.attach(root);
            if (stream == null) {
                streams.forEach(ResultStream::close);
                return null;
            }
            streams.add(stream);
        }
        return streams;
    }

    /** Returns the calls that could not attach after all, because a query had already failed, to be started anew. */
    List<Submission> start(Run started, int first) {
        run = started;
        firstRoot = first;
        // Before the first call gets its rows, which it may read or abandon at once.
        List<Submission> left =
                detachAll().stream().filter(other -> !tryAttach(other)).toList();
        List<ResultStream> streams = IntStream.range(first, first + size())
                .mapToObj(started.execution::result)
                .toList();
        deliver(started, results, streams, false);
        return left;
    }

    /** Takes out the calls that attached before it started. */
    List<Submission> detachAll() {
        List<Submission> detached = List.copyOf(attached);
        attached.clear();
        return detached;
    }

    private void deliver(Run started, List<AdmittedResult> receivers, List<ResultStream> streams, boolean isAttached) {
        for (int i = 0; i < receivers.size(); i++) {
            receivers.get(i).start(streams.get(i), started, firstRoot + i, isAttached);
        }
    }

    void fail(SheafException cause) {
        results.forEach(result -> result.cancel(cause));
        attached.forEach(other -> other.fail(cause));
    }
}
