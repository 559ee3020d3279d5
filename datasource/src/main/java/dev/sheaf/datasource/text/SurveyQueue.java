package dev.sheaf.datasource.text;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Examines the chunks of a first pass side by side, and hands over the findings in the order of the chunks. Both they and
 * any fault reach the one thread that uses the queue. Closing it leaves no helper running.
 */
public final class SurveyQueue implements AutoCloseable {
    private static final int MAX_PENDING = 2 * Runtime.getRuntime().availableProcessors();

    /** Helpers pass no checkpoints, so they get only what takes a few milliseconds. */
    private static final int MAX_HELPED_BYTES = 1 << 22;

    private static final Executor HELPERS =
            task -> Thread.ofVirtual().name("sheaf-survey").start(task);

    private final MemoryReservation memory;
    private final Deque<Step> pending = new ArrayDeque<>();

    /** The outcome of an examination is what then remains to be done in order. */
    private record Step(int bytes, CompletableFuture<Runnable> outcome) {}

    public SurveyQueue(MemoryReservation memory) {
        this.memory = memory;
    }

    /** Charges the chunk until its findings are taken. Where memory is short, this is {@link #examineHere}. */
    public <T> void examine(TextChunk chunk, Function<TextChunk, T> examiner, Consumer<T> taker) {
        Checkpoint.pass();
        if (chunk.length() > MAX_HELPED_BYTES || !memory.reserveIfPlentiful(chunk.length())) {
            examineHere(chunk, examiner, taker);
            return;
        }
        CompletableFuture<T> findings = CompletableFuture.supplyAsync(() -> examiner.apply(chunk), HELPERS);
        add(new Step(chunk.length(), findings.thenApply(found -> () -> taker.accept(found))));
    }

    /** On this thread, after all earlier findings are taken. */
    public <T> void examineHere(TextChunk chunk, Function<TextChunk, T> examiner, Consumer<T> taker) {
        finish();
        memory.reserve(chunk.length());
        taker.accept(examiner.apply(chunk));
        memory.release(chunk.length());
    }

    /** Runs {@code action} once the findings of the chunks so far are taken. */
    public void then(Runnable action) {
        add(new Step(0, CompletableFuture.completedFuture(action)));
    }

    public void finish() {
        collect(0);
    }

    private void add(Step step) {
        pending.add(step);
        collect(MAX_PENDING);
    }

    private void collect(int leaving) {
        while (pending.size() > leaving) {
            Step step = pending.remove();
            try {
                step.outcome().join().run();
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException fault ? fault : e;
            }
            memory.release(step.bytes());
        }
    }

    /** The faults of the helpers that are left come later in the text than the one that ends the pass. */
    @Override
    public void close() {
        pending.forEach(step -> step.outcome().exceptionally(_ -> () -> {}).join());
    }
}
