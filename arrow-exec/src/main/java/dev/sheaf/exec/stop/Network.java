package dev.sheaf.exec.stop;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where code that talks to a remote store says so, without knowing whom it works for. As with a {@link Checkpoint},
 * whoever starts work on a thread {@linkplain #during says} what follows from that.
 */
public final class Network {
    private static final ScopedValue<Client> CURRENT = ScopedValue.newInstance();
    private static final Client NOBODY = _ -> {};

    /** Whom a thread works for. */
    @FunctionalInterface
    public interface Client {
        /** Counts one request for so many bytes. Any thread may call it. */
        void count(long bytes);

        /** Runs {@code wait}, which passes checkpoints. A worker leaves its slot to others meanwhile. */
        default void await(Runnable wait) {
            wait.run();
        }

        /** It counts for this one, but has no slot to leave. */
        default Client forOtherThread() {
            return bytes -> count(bytes);
        }
    }

    private Network() {}

    public static <T extends @Nullable Object> T during(Client client, Supplier<T> work) {
        return ScopedValue.where(CURRENT, client).call(work::get);
    }

    public static Client client() {
        return CURRENT.orElse(NOBODY);
    }

    /** {@code work} for another thread, whose requests then count as this one's. */
    public static Runnable carried(Runnable work) {
        Client counting = client().forOtherThread();
        return () -> ScopedValue.where(CURRENT, counting).run(work);
    }
}
