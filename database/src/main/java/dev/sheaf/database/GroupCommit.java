package dev.sheaf.database;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.physical.runtime.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent callers share a commit. Whoever finds none under way commits all that is waiting, so a lone caller never
 * waits, and groups grow with the load. Thread-safe.
 */
final class GroupCommit<T> {
    private static final long CHECKPOINT_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Consumer<List<T>> committer;
    private final List<Ticket> waiting = new ArrayList<>();
    private boolean hasLeader;

    private final class Ticket {
        final T item;
        final Thread caller = Thread.currentThread();

        @Nullable
        SheafException failure;

        volatile boolean isDone;

        Ticket(T item) {
            this.item = item;
        }
    }

    /** {@code committer} commits all the items, or throws and commits none. */
    GroupCommit(Consumer<List<T>> committer) {
        this.committer = committer;
    }

    /** Returns when the item is committed. It can be cancelled only until its commit begins. */
    void commit(T item) {
        var ticket = new Ticket(item);
        synchronized (this) {
            waiting.add(ticket);
        }
        // An interrupt would close the files of a commit that is also that of others.
        boolean isInterrupted = false;
        try {
            while (!ticket.isDone) {
                isInterrupted |= Thread.interrupted();
                List<Ticket> group = tryLead(ticket, isInterrupted);
                if (group.isEmpty()) {
                    LockSupport.parkNanos(CHECKPOINT_NANOS);
                } else {
                    lead(group);
                }
            }
        } finally {
            if (isInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
        if (ticket.failure != null) {
            throw ticket.failure;
        }
    }

    /** The group that the ticket's caller is now to commit, or none. If it is stopped while it waits, it leaves and throws. */
    private synchronized List<Ticket> tryLead(Ticket ticket, boolean isInterrupted) {
        if (!waiting.contains(ticket)) {
            return List.of();
        }
        try {
            Checkpoint.pass();
            if (isInterrupted) {
                throw Failures.cancelled("The statement was cancelled");
            }
        } catch (RuntimeException e) {
            waiting.remove(ticket);
            throw e;
        }
        if (hasLeader) {
            return List.of();
        }
        hasLeader = true;
        List<Ticket> group = List.copyOf(waiting);
        waiting.clear();
        return group;
    }

    private void lead(List<Ticket> group) {
        SheafException failure = null;
        try {
            // The leader's own cancellation must not fail the others.
            var _ = Checkpoint.during(() -> {}, () -> {
                committer.accept(group.stream().map(ticket -> ticket.item).toList());
                return group;
            });
        } catch (RuntimeException | Error e) {
            failure = Failures.describe(e);
        }
        for (Ticket ticket : group) {
            ticket.failure = failure;
            ticket.isDone = true;
            LockSupport.unpark(ticket.caller);
        }
        synchronized (this) {
            hasLeader = false;
            waiting.stream().limit(1).forEach(next -> LockSupport.unpark(next.caller));
        }
    }
}
