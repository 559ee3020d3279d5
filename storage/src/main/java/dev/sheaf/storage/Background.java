package dev.sheaf.storage;

import dev.sheaf.exec.stop.Checkpoint;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/**
 * Work on the network, on a virtual thread: there an interrupt closes the socket, whichever client holds it. Whoever
 * waits for it passes checkpoints, and can be interrupted too.
 */
final class Background<T> implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration CLEANING_WAIT = Duration.ofSeconds(5);
    private static final int MOST_AT_ONCE = 16;

    interface Work<T> {
        T run() throws IOException;
    }

    interface Step<A, T> {
        T run(A item) throws IOException;
    }

    private final FutureTask<T> task;
    private final Thread thread;

    Background(Work<T> work) {
        task = new FutureTask<>(work::run);
        thread = Thread.ofVirtual().name("sheaf-request").start(task);
    }

    /** The results in the items' order. The first failure stops the rest. */
    static <A, T> List<T> forAll(List<A> items, Step<A, T> step) throws IOException {
        var running = new ArrayDeque<Background<T>>();
        var results = new ArrayList<T>();
        try {
            for (int next = 0; results.size() < items.size(); running.removeFirst()) {
                while (next < items.size() && running.size() < MOST_AT_ONCE) {
                    A item = items.get(next++);
                    running.add(new Background<>(() -> step.run(item)));
                }
                results.add(running.getFirst().await());
            }
            return results;
        } finally {
            running.forEach(Background::close);
        }
    }

    /** For work that must be done although the statement has stopped. If it takes long, it goes on unattended. */
    static <T> T cleaning(Work<T> work) throws IOException {
        var cleaner = new Background<>(work);
        if (!cleaner.joinRegardless(CLEANING_WAIT)) {
            throw new Refusal("the store does not answer");
        }
        return cleaner.result();
    }

    /** For work that must not be stopped halfway. */
    static <T> T regardless(Work<T> work) throws IOException {
        var worker = new Background<>(work);
        worker.joinRegardless(Duration.ofNanos(Long.MAX_VALUE));
        return worker.result();
    }

    static void pause(Duration length) throws InterruptedIOException {
        long end = System.nanoTime() + length.toNanos();
        while (end - System.nanoTime() > 0) {
            Checkpoint.pass();
            if (Thread.currentThread().isInterrupted()) {
                throw interrupted();
            }
            LockSupport.parkNanos(Math.min(POLL.toNanos(), end - System.nanoTime()));
        }
    }

    T await() throws IOException {
        while (true) {
            if (endsSoon()) {
                return result();
            }
        }
    }

    boolean endsSoon() throws InterruptedIOException {
        Checkpoint.pass();
        try {
            return thread.join(POLL);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw interrupted();
        }
    }

    private static InterruptedIOException interrupted() {
        return new InterruptedIOException("the thread was interrupted");
    }

    /** Of work that has ended. */
    T result() throws IOException {
        if (task.state() == FutureTask.State.SUCCESS) {
            return task.resultNow();
        }
        switch (task.exceptionNow()) {
            case IOException e -> throw e;
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case Throwable e -> throw new IOException(e);
        }
    }

    /** Stops the work. Once this returns, it touches no buffer any more. */
    @Override
    public void close() {
        thread.interrupt();
        joinRegardless(Duration.ofNanos(Long.MAX_VALUE));
    }

    private boolean joinRegardless(Duration longest) {
        boolean wasInterrupted = false;
        try {
            while (true) {
                try {
                    return thread.join(longest);
                } catch (InterruptedException _) {
                    wasInterrupted = true;
                }
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
