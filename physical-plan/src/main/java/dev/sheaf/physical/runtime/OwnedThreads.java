package dev.sheaf.physical.runtime;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;

/** Makes daemon threads, and can wait for them to be gone: an executor terminates a moment before its threads do. */
public final class OwnedThreads implements ThreadFactory {
    private final ThreadFactory factory;
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    public OwnedThreads(Thread.Builder.OfPlatform builder) {
        // They outlive the call that makes them, and must not keep that caller's thread-local values.
        factory = builder.daemon().inheritInheritableThreadLocals(false).factory();
    }

    @Override
    public Thread newThread(Runnable task) {
        threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
        Thread thread = factory.newThread(task);
        threads.add(thread);
        return thread;
    }

    /** Call when the executors have terminated. An interrupt does not end the wait, and is kept for later. */
    public void awaitExit() {
        for (Thread thread : threads) {
            Monitors.uninterruptibly(thread::isAlive, thread::join);
        }
        threads.clear();
    }
}
