package dev.sheaf.catalog;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.catalog.QualifiedName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the writers of a name take turns, in the order in which they came. A lock is held for one statement at most, so
 * a client that leaves a transaction open holds none. Waiting passes checkpoints. Thread-safe.
 */
final class NameLocks {
    private static final long CHECKPOINT_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    /** The holder of each name, and then those that wait for it. */
    private final Map<QualifiedName, Deque<Thread>> queues = new TreeMap<>();

    /** Does {@code work} while holding the names, which are taken in their order so that no two holders deadlock. */
    <T extends @Nullable Object> T holding(SortedSet<QualifiedName> names, Supplier<T> work) {
        var entered = new ArrayList<QualifiedName>();
        try {
            for (QualifiedName name : names) {
                if (!isHeld(name)) {
                    entered.add(name);
                    enter(name);
                }
            }
            return work.get();
        } finally {
            entered.forEach(this::leave);
        }
    }

    private void enter(QualifiedName name) {
        synchronized (this) {
            queues.computeIfAbsent(name, _ -> new ArrayDeque<>()).add(Thread.currentThread());
        }
        while (!isHeld(name)) {
            LockSupport.parkNanos(CHECKPOINT_NANOS);
            Checkpoint.pass();
        }
    }

    private synchronized boolean isHeld(QualifiedName name) {
        Deque<Thread> queue = queues.get(name);
        return queue != null && Thread.currentThread().equals(queue.getFirst());
    }

    private synchronized void leave(QualifiedName name) {
        queues.computeIfPresent(name, (_, queue) -> {
            queue.remove(Thread.currentThread());
            LockSupport.unpark(queue.peekFirst());
            return queue.isEmpty() ? null : queue;
        });
    }
}
