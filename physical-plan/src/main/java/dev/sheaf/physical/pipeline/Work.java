package dev.sheaf.physical.pipeline;

import java.util.function.IntConsumer;
import java.util.function.IntSupplier;

/** What one {@link Step} does: numbered morsels, which any number of workers take in ascending order. */
public interface Work {
    /** Prepares, on one worker, and returns the number of morsels. */
    int begin();

    Task open(Worker worker);

    /** One worker's share of the work. */
    @FunctionalInterface
    interface Task extends AutoCloseable {
        /** Returns false if the morsels that nobody has taken yet are not needed. */
        boolean run(int morsel);

        @Override
        default void close() {}
    }

    /** Work whose morsels need no state of their worker. */
    static Work of(IntSupplier begin, IntConsumer morsel) {
        return new Work() {
            @Override
            public int begin() {
                return begin.getAsInt();
            }

            @Override
            public Task open(Worker worker) {
                return number -> {
                    morsel.accept(number);
                    return true;
                };
            }
        };
    }

    static Work serial(Runnable action) {
        return of(() -> 1, _ -> action.run());
    }
}
