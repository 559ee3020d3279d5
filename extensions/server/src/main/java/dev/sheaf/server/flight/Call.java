package dev.sheaf.server.flight;

import dev.sheaf.database.result.Cancellation;
import io.grpc.Context;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The call that the current thread serves.
 *
 * @param cancellation stops the call's statement if the client cancels, runs out of time or vanishes
 */
record Call(Connections.Connection connection, ClientSession client, Cancellation cancellation) {
    private static final ScopedValue<Call> CURRENT = ScopedValue.newInstance();

    static Call current() {
        return CURRENT.get();
    }

    /** Does the work of gRPC's current call, and throws only Flight's statuses. */
    static <T extends @Nullable Object> T serve(Supplier<T> work) {
        Authenticator.Caller caller = Authenticator.CALLER.get();
        var call = new Call(caller.connection(), caller.session(), new Cancellation());
        Context context = Context.current();
        Context.CancellationListener listener = _ -> call.cancellation.cancel();
        context.addListener(listener, Runnable::run);
        call.client.idle().beginWork();
        try {
            return ScopedValue.where(CURRENT, call).call(work::get);
        } catch (RuntimeException e) {
            throw Statuses.of(e);
        } finally {
            call.client.idle().endWork();
            // A call's context is also cancelled when it succeeds, and its query may outlive it.
            context.removeListener(listener);
        }
    }

    static void run(Runnable work) {
        var _ = serve(() -> {
            work.run();
            return true;
        });
    }
}
