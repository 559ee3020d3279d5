package dev.sheaf.server.http;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.sheaf.CancelToken;
import dev.sheaf.Session;
import dev.sheaf.server.access.ClientWait;
import dev.sheaf.server.access.Clients;
import dev.sheaf.server.access.Limits;
import dev.sheaf.server.access.Role;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One HTTP request and its response. For one thread. */
public final class Request implements AutoCloseable {
    private static final int NO_BODY = -1;

    /** The JDK copies each write into a buffer that the connection then keeps. */
    private static final int WRITE_BYTES = 1 << 16;

    private final HttpExchange exchange;
    private final Role role;
    private final Clients clients;
    private final Supplier<ClientWait> waits;
    private final Departures departures;
    private @Nullable Session session;
    private Departures.@Nullable Watch watch;

    Request(HttpExchange exchange, Role role, Clients clients, Supplier<ClientWait> waits, Departures departures) {
        this.exchange = exchange;
        this.role = role;
        this.clients = clients;
        this.waits = waits;
        this.departures = departures;
    }

    public String method() {
        return exchange.getRequestMethod();
    }

    public URI uri() {
        return exchange.getRequestURI();
    }

    public @Nullable String header(String name) {
        return exchange.getRequestHeaders().getFirst(name);
    }

    public Limits limits() {
        return clients.limits();
    }

    public void requireMethod(String... allowed) {
        if (!List.of(allowed).contains(method())) {
            setHeader("Allow", String.join(", ", allowed));
            throw new HttpError(HTTP_BAD_METHOD, "The method must be " + String.join(" or ", allowed));
        }
    }

    public void requireWriter() {
        if (role != Role.WRITER) {
            throw new HttpError(HTTP_FORBIDDEN, "This token can only read");
        }
    }

    /** Throws if a body of this size, as it is sent or as it would be once decompressed, is past the limit. */
    public void requireSize(long bytes) {
        if (bytes > limits().requestBytes()) {
            throw new HttpError(
                    HTTP_ENTITY_TOO_LARGE,
                    "The request is larger than the limit of " + limits().requestBytes() + " bytes");
        }
    }

    /** The body as it was sent. It can be read once. */
    public byte[] body() throws IOException {
        String declared = header("Content-Length");
        requireSize(declared == null ? 0 : Long.parseLong(declared));
        try (var _ = waits.get()) {
            byte[] body = exchange.getRequestBody().readNBytes(limits().requestBytes() + 1);
            requireSize(body.length);
            return body;
        }
    }

    /** A confined session with the token's rights, which is closed when the route returns. */
    public Session session() {
        if (session == null) {
            session = clients.connect(role);
        }
        return session;
    }

    /** Cancels the token if the client is seen to leave before the route returns. A route calls it at most once. */
    public void cancelOnDeparture(CancelToken token) {
        watch = departures.watch(exchange.getRemoteAddress().getPort(), token::cancel);
    }

    public void setHeader(String name, String value) {
        exchange.getResponseHeaders().set(name, value);
    }

    public void respond(int status, String text) throws IOException {
        respond(status, "text/plain; charset=utf-8", text.getBytes(UTF_8));
    }

    public void respond(int status, String contentType, byte[] body) throws IOException {
        setHeader("Content-Type", contentType);
        setHeader("X-Content-Type-Options", "nosniff");
        int length = method().equals("HEAD") ? 0 : body.length;
        try (var _ = waits.get();
                exchange) {
            exchange.sendResponseHeaders(status, length == 0 ? NO_BODY : length);
            for (int from = 0; from < length; from += WRITE_BYTES) {
                exchange.getResponseBody().write(body, from, Math.min(WRITE_BYTES, length - from));
            }
            if (length > 0) {
                // Closing first reads what is left of the request, which a refused client may never send.
                exchange.getResponseBody().flush();
            }
        }
    }

    @Override
    public void close() {
        if (watch != null) {
            watch.close();
        }
        if (session != null) {
            clients.release(session);
        }
    }
}
