package dev.sheaf.server;

import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.database.ClientContext;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.server.access.Clients;
import dev.sheaf.server.access.Limits;
import dev.sheaf.server.access.Role;
import dev.sheaf.server.access.Tls;
import dev.sheaf.server.access.Tokens;
import dev.sheaf.server.flight.FlightListener;
import dev.sheaf.server.http.HttpListener;
import dev.sheaf.server.http.MetricsPage;
import dev.sheaf.server.http.Route;
import dev.sheaf.server.prometheus.PrometheusApi;
import dev.sheaf.server.prometheus.RemoteWrite;
import io.netty.handler.ssl.JdkSslContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Serves a database over Arrow Flight SQL and HTTP. Thread-safe.
 *
 * {@snippet :
 * try (SheafServer server = SheafServer.on(database, token).data(Path.of("data")).start()) {
 *     System.out.println(server.flightUri());
 * }
 * }
 */
public final class SheafServer implements AutoCloseable {
    public static final int DEFAULT_FLIGHT_PORT = 32010;
    public static final int DEFAULT_HTTP_PORT = 9490;

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("sheaf-server-timer").daemon().factory());
    private final Clients clients;
    private final FlightListener flight;
    private final HttpListener http;
    private final URI flightUri;
    private final URI httpUri;

    private SheafServer(Builder options, Tokens tokens, Clients clients) {
        JdkSslContext tls = options.tls == null ? null : options.tls.load();
        InetAddress address = options.address;
        this.clients = clients;
        timer.setRemoveOnCancelPolicy(true);
        // A folder that is missing must fail now, and not each client.
        Session first = clients.connect(Role.READER);
        ClientContext context = Clients.contextOf(first);
        clients.release(first);
        try {
            flight = new FlightListener(
                    new InetSocketAddress(address, options.flightPort), tls, tokens, clients, timer, context.budget());
        } catch (IOException e) {
            throw cannotListen("Flight SQL", options.flightPort, e);
        }
        try {
            http = new HttpListener(
                    new InetSocketAddress(address, options.httpPort),
                    tls == null ? null : tls.context(),
                    tokens,
                    clients,
                    timer,
                    routes(metrics(context)));
        } catch (IOException e) {
            timer.shutdownNow();
            flight.close();
            throw cannotListen("HTTP", options.httpPort, e);
        }
        flightUri = uri(tls == null ? "grpc+tcp" : "grpc+tls", address, flight.port());
        httpUri = uri(tls == null ? "http" : "https", address, http.port());
    }

    private static SheafException cannotListen(String protocol, int port, IOException failure) {
        Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
        return new SheafException(
                ErrorKind.RESOURCE,
                "Cannot listen for " + protocol + " on port " + port + ": " + cause.getMessage(),
                failure);
    }

    private MetricsPage metrics(ClientContext database) {
        return MetricsPage.of(database.totals(), database.budget())
                .gauge("sheaf_sessions", "The clients' open sessions.", clients::count)
                .gauge(
                        "sheaf_open_results",
                        "Flight results that have not been read to their end.",
                        flight::openResults);
    }

    private Map<String, Route> routes(MetricsPage metrics) {
        var routes = new HashMap<String, Route>();
        routes.put("/metrics", metrics);
        routes.put(PrometheusApi.PATH, new PrometheusApi());
        routes.put(RemoteWrite.PATH, new RemoteWrite());
        return routes;
    }

    /** Begins to describe a server, whose clients may read and write {@code database} if they show {@code token}. */
    public static Builder on(Database database, String token) {
        return new Builder(database, token);
    }

    /** Such as {@code grpc+tcp://127.0.0.1:32010}. */
    public URI flightUri() {
        return flightUri;
    }

    /** Such as {@code http://127.0.0.1:9490}. */
    public URI httpUri() {
        return httpUri;
    }

    private static URI uri(String scheme, InetAddress address, int port) {
        try {
            return new URI(scheme, null, address.getHostAddress(), port, null, null, null);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Takes no further call, gives the running ones the shutdown time, and cancels the rest. The database stays open. */
    @Override
    public synchronized void close() {
        http.stopAccepting();
        flight.stopAccepting();
        long start = System.nanoTime();
        try (http;
                clients;
                flight) {
            flight.awaitCalls(clients.limits().shutdownTime());
            http.awaitRequests(clients.limits().shutdownTime().minusNanos(System.nanoTime() - start));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            timer.shutdownNow();
        }
    }

    /** A server's options. Without any, it listens on 127.0.0.1, and its clients can read no file. */
    public static final class Builder {
        private static final int MOST_REQUEST_BYTES = 1 << 30;
        private static final int MOST_SESSIONS = 100_000;
        private static final int HIGHEST_PORT = 65_535;

        private final Database database;
        private final String token;
        private final List<Path> data = new ArrayList<>();
        private @Nullable String readToken;
        private InetAddress address = InetAddress.ofLiteral("127.0.0.1");
        private int flightPort = DEFAULT_FLIGHT_PORT;
        private int httpPort = DEFAULT_HTTP_PORT;
        private @Nullable Tls tls;
        private boolean allowsPlaintext;
        private int requestBytes = Limits.DEFAULT.requestBytes();
        private int sessions = Limits.DEFAULT.sessions();
        private int openResults = Limits.DEFAULT.openResults();
        private Duration idleTime = Limits.DEFAULT.idleTime();
        private Duration shutdownTime = Limits.DEFAULT.shutdownTime();

        private Builder(Database database, String token) {
            this.database = database;
            this.token = token;
        }

        /** A second token, which can only read. */
        public Builder readToken(String value) {
            readToken = value;
            return this;
        }

        /** Adds a folder whose files clients may read, and never write. */
        public Builder data(Path folder) {
            data.add(folder);
            return this;
        }

        /** Any but a loopback address needs {@link #tls} or {@link #allowPlaintext}. */
        public Builder address(InetAddress value) {
            address = value;
            return this;
        }

        /** Zero takes any free port. */
        public Builder flightPort(int port) {
            flightPort = within("A port", port, 0, HIGHEST_PORT);
            return this;
        }

        /** Zero takes any free port. */
        public Builder httpPort(int port) {
            httpPort = within("A port", port, 0, HIGHEST_PORT);
            return this;
        }

        /** Encrypts both protocols. The files are PEM: a certificate chain, and an unencrypted PKCS #8 key. */
        public Builder tls(Path certificate, Path key) {
            tls = new Tls(certificate, key);
            return this;
        }

        /** Lets tokens and data cross the network unencrypted. */
        public Builder allowPlaintext() {
            allowsPlaintext = true;
            return this;
        }

        /** Of one HTTP body or one Flight message, also once it is decompressed. */
        public Builder maxRequestBytes(int bytes) {
            requestBytes = within("The limit on a request's bytes", bytes, 1, MOST_REQUEST_BYTES);
            return this;
        }

        /** Of Flight connections and running HTTP requests together. */
        public Builder maxSessions(int count) {
            sessions = within("The limit on sessions", count, 1, MOST_SESSIONS);
            return this;
        }

        /** Of one session. */
        public Builder maxOpenResults(int count) {
            openResults = within("The limit on open results", count, 1, MOST_SESSIONS);
            return this;
        }

        /** After which a session that is not used, or a result that is not read, is closed. */
        public Builder idleTime(Duration time) {
            if (!time.isPositive()) {
                throw new SheafException(ErrorKind.INVALID, "The idle time must be more than zero");
            }
            idleTime = time;
            return this;
        }

        /** How long {@link SheafServer#close} lets running calls go on. */
        public Builder shutdownTime(Duration time) {
            shutdownTime = time;
            return this;
        }

        private static int within(String what, int value, int least, int most) {
            if (value < least || value > most) {
                throw new SheafException(
                        ErrorKind.INVALID, what + " must be from " + least + " to " + most + ", not " + value);
            }
            return value;
        }

        /** Returns once both listeners are ready. */
        public SheafServer start() {
            if (!address.isLoopbackAddress() && tls == null && !allowsPlaintext) {
                throw new SheafException(
                        ErrorKind.INVALID,
                        "Listening on " + address.getHostAddress() + " would send tokens and data over the network"
                                + " unencrypted. Give --tls-certificate and --tls-key, or else --allow-plaintext");
            }
            var tokens = new Tokens(token, readToken);
            var clients = new Clients(
                    database, data, new Limits(requestBytes, sessions, openResults, idleTime, shutdownTime));
            if (tls != null) {
                Clients.requireOutOfReach(tls.key(), data);
            }
            return new SheafServer(this, tokens, clients);
        }
    }
}
