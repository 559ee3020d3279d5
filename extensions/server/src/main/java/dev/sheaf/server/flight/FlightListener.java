package dev.sheaf.server.flight;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.arrow.ChargedAllocators;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.server.access.ClientWait;
import dev.sheaf.server.access.Clients;
import dev.sheaf.server.access.Limits;
import dev.sheaf.server.access.Tokens;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.Buffer;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.auth.ServerAuthHandler;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** The gRPC server. Each call has a thread while it works, and its Arrow buffers count against the database's memory limit. */
public final class FlightListener implements AutoCloseable {
    /** A silent client is pinged after this long, and is taken to have vanished if it is silent for as long again. */
    private static final long PING_SECONDS = 20;

    /** Beside those that read its open results, so that a session at its limit can still cancel one. */
    private static final int SPARE_CALLS = 32;

    private static final long IDLE_THREAD_SECONDS = 10;
    private static final long LONGEST_EXPIRY_DELAY_MILLIS = 5_000;

    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_THREAD_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().name("sheaf-flight-", 1).daemon().factory());
    private final MemoryReservation memory;

    private final Connections connections;
    private final Server server;

    public FlightListener(
            InetSocketAddress address,
            @Nullable SslContext tls,
            Tokens tokens,
            Clients clients,
            ScheduledExecutorService timer,
            MemoryBudget budget)
            throws IOException {
        if (!Buffer.class.getModule().isOpen("java.nio", BufferAllocator.class.getModule())) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "Arrow Flight needs the JVM option --add-opens=java.base/java.nio=ALL-UNNAMED");
        }
        Limits limits = clients.limits();
        memory = budget.reservation("Arrow Flight");
        BufferAllocator allocator = ChargedAllocators.create(memory);
        connections = new Connections(clients, threads);
        var producer = new SheafProducer(allocator, () -> new ClientWait(timer, limits.idleTime()));
        server = NettyServerBuilder.forAddress(address)
                .sslContext(tls)
                .executor(threads)
                .addService(FlightGrpcUtils.createFlightService(allocator, producer, ServerAuthHandler.NO_OP, threads))
                .intercept(new Authenticator(tokens))
                .addTransportFilter(connections)
                .maxInboundMessageSize(limits.requestBytes())
                .maxConcurrentCallsPerConnection(limits.openResults() + SPARE_CALLS)
                // It outlasts its session, of whose end it can then tell the client.
                .maxConnectionIdle(Math.max(limits.idleTime().toSeconds(), PING_SECONDS) * 2, TimeUnit.SECONDS)
                .keepAliveTime(PING_SECONDS, TimeUnit.SECONDS)
                .keepAliveTimeout(PING_SECONDS, TimeUnit.SECONDS)
                .permitKeepAliveTime(PING_SECONDS / 2, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .build()
                .start();
        long period = Math.clamp(limits.idleTime().toMillis() / 2, 1, LONGEST_EXPIRY_DELAY_MILLIS);
        var _ = timer.scheduleWithFixedDelay(
                () -> threads.execute(connections::expireIdle), period, period, TimeUnit.MILLISECONDS);
    }

    public int port() {
        return server.getPort();
    }

    public long openResults() {
        return connections.openResults();
    }

    /** Takes no further call. Those that are running go on. */
    public void stopAccepting() {
        server.shutdown();
    }

    /** Waits for the running calls, after {@link #stopAccepting}. */
    public void awaitCalls(Duration longest) throws InterruptedException {
        var _ = server.awaitTermination(longest.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Cancels the calls, and waits until they and their sessions have ended. */
    @Override
    public void close() {
        try (memory;
                threads) {
            server.shutdownNow().awaitTermination();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
