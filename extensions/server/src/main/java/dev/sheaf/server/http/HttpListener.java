package dev.sheaf.server.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.server.access.ClientWait;
import dev.sheaf.server.access.Clients;
import dev.sheaf.server.access.Role;
import dev.sheaf.server.access.Tokens;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Serves the health check to anyone, and the routes to those with a token. Each running request has a thread. */
public final class HttpListener implements AutoCloseable {
    private static final String HEALTH_CHECK = "/-/ready";

    /** For a request's head, for its body, and for taking the response, unless the idle time is shorter. */
    private static final Duration LONGEST_TRANSFER = Duration.ofSeconds(30);

    /** When all sessions are taken, these still answer the health check, and refuse other requests in words. */
    private static final int SPARE_THREADS = 64;

    private static final long IDLE_THREAD_SECONDS = 10;
    private static final int BACKLOG = 1024;
    private static final ScopedValue<ClientWait> WAIT_FOR_HEAD = ScopedValue.newInstance();

    private final HttpServer server;
    private final ThreadPoolExecutor threads;
    private final ScheduledExecutorService timer;
    private final Tokens tokens;
    private final Clients clients;
    private final Map<String, Route> routes;
    private final Departures departures;

    /** A route whose path ends in a slash also gets the paths below it. */
    public HttpListener(
            InetSocketAddress address,
            @Nullable SSLContext tls,
            Tokens tokens,
            Clients clients,
            ScheduledExecutorService timer,
            Map<String, Route> routes)
            throws IOException {
        this.tokens = tokens;
        this.clients = clients;
        this.timer = timer;
        this.routes = Map.copyOf(routes);
        server = tls == null ? HttpServer.create(address, BACKLOG) : HttpsServer.create(address, BACKLOG);
        departures = new Departures(server.getAddress().getPort(), timer);
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        }
        threads = new ThreadPoolExecutor(
                0,
                clients.limits().sessions() + SPARE_THREADS,
                IDLE_THREAD_SECONDS,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                Thread.ofPlatform().name("sheaf-http-", 1).daemon().factory());
        server.setExecutor(exchange -> threads.execute(() -> {
            // The JDK reads the head on this thread, and would wait for it without end.
            try (ClientWait wait = waitForClient()) {
                ScopedValue.where(WAIT_FOR_HEAD, wait).run(exchange);
            }
        }));
        server.createContext("/", this::handle);
        server.start();
    }

    public int port() {
        return server.getAddress().getPort();
    }

    private ClientWait waitForClient() {
        return new ClientWait(
                timer,
                Collections.min(List.of(LONGEST_TRANSFER, clients.limits().idleTime())));
    }

    private void handle(HttpExchange exchange) throws IOException {
        WAIT_FOR_HEAD.get().close();
        Optional<Role> role = tokens.roleOf(exchange.getRequestHeaders().getFirst("Authorization"));
        try (var request = new Request(exchange, role.orElse(Role.READER), clients, this::waitForClient, departures)) {
            try {
                route(request, role.isPresent()).handle(request);
            } catch (RuntimeException e) {
                request.respond(statusOf(e), e.getMessage() + "\n");
            }
        }
    }

    private Route route(Request request, boolean isAuthenticated) {
        String path = String.valueOf(request.uri().getPath());
        if (path.equals(HEALTH_CHECK)) {
            return _ -> request.respond(HTTP_OK, "Sheaf is ready.\n");
        }
        if (!isAuthenticated) {
            request.setHeader("WWW-Authenticate", "Basic realm=\"Sheaf\"");
            throw new HttpError(HTTP_UNAUTHORIZED, Tokens.REFUSAL);
        }
        return routes.keySet().stream()
                .filter(own -> own.endsWith("/") ? path.startsWith(own) : path.equals(own))
                .max(String::compareTo)
                .map(routes::get)
                .orElseThrow(() -> new HttpError(HTTP_NOT_FOUND, "There is nothing at this path"));
    }

    private static int statusOf(RuntimeException failure) {
        return switch (failure) {
            case HttpError error -> error.status();
            case SheafException e when e.sqlState().equals(SqlState.NOT_PERMITTED.code()) -> HTTP_FORBIDDEN;
            case SheafException e ->
                switch (e.kind()) {
                    case SYNTAX, NAME, INVALID, UNSUPPORTED, DATA -> HTTP_BAD_REQUEST;
                    case RESOURCE, CANCELLED, TIMEOUT, CONFLICT -> HTTP_UNAVAILABLE;
                    case FILE, INTERNAL, EXTENSION -> HTTP_INTERNAL_ERROR;
                };
            default -> HTTP_INTERNAL_ERROR;
        };
    }

    /** Takes no further request. Those that are running go on. */
    public void stopAccepting() {
        threads.shutdown();
    }

    /** Waits for the running requests, after {@link #stopAccepting}. */
    public void awaitRequests(Duration longest) throws InterruptedException {
        var _ = threads.awaitTermination(longest.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Drops the connections, and waits for the routes, whose sessions must have been closed. */
    @Override
    public void close() {
        server.stop(0);
        threads.close();
    }
}
