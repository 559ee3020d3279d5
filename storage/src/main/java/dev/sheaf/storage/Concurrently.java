package dev.sheaf.storage;

import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.stop.Network;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Gatherers;

/** Runs steps that mostly wait for storage side by side. They stop with the caller, and their requests count as its own. */
public final class Concurrently {
    /** Enough to hide the latency of a remote store. */
    public static final int REQUESTS = Fetches.MOST_IN_FLIGHT;

    private Concurrently() {}

    /** Gives {@code consumer} the results in the items' order. A failure is that of the first item that fails. */
    public static <A, T> void map(List<A> items, int atOnce, Function<A, T> step, Consumer<T> consumer) {
        Network.Client counting = Network.client().forOtherThread();
        Network.client().await(() -> {
            Runnable check = Checkpoint.including(() -> {});
            Function<A, T> carried =
                    item -> Network.during(counting, () -> Checkpoint.during(check, () -> step.apply(item)));
            items.stream().gather(Gatherers.mapConcurrent(atOnce, carried)).forEachOrdered(consumer);
        });
    }
}
