package dev.sheaf.physical.overflow;

import dev.sheaf.physical.pipeline.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The states of a sink, which workers borrow for one morsel at a time. Only the worker that fills a state can spill it,
 * so a state must not be left behind when its worker's pipeline ends: the next pipeline of a union goes on with it.
 */
public final class SinkStates<T> {
    private final Supplier<T> factory;
    private final List<T> all = new ArrayList<>();
    private final List<T> idle = new ArrayList<>();

    public SinkStates(Supplier<T> factory) {
        this.factory = factory;
    }

    /** Supplies the state that is {@code worker}'s alone until the end of the morsel in hand. */
    public Supplier<T> lendTo(Worker worker) {
        var loan = new Loan();
        worker.afterEachMorsel(loan::end);
        return loan;
    }

    /** Hands over all states. Call when the workers are done. */
    public synchronized List<T> takeAll() {
        var taken = new ArrayList<>(all);
        all.clear();
        idle.clear();
        return taken;
    }

    private synchronized T borrow(@Nullable T preferred) {
        if (preferred != null && idle.remove(preferred)) {
            return preferred;
        }
        if (!idle.isEmpty()) {
            return idle.removeLast();
        }
        return add();
    }

    /** A new state, which is the caller's alone. */
    public synchronized T add() {
        all.add(factory.get());
        return all.getLast();
    }

    private synchronized void giveBack(T state) {
        idle.add(state);
    }

    private final class Loan implements Supplier<T> {
        private @Nullable T current;

        /** It may still be in this worker's cache. */
        private @Nullable T previous;

        @Override
        public T get() {
            if (current == null) {
                current = borrow(previous);
            }
            return current;
        }

        void end() {
            if (current != null) {
                giveBack(current);
                previous = current;
                current = null;
            }
        }
    }
}
