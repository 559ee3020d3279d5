package dev.sheaf.server.flight;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.server.access.Role;
import dev.sheaf.server.access.Tokens;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.apache.arrow.flight.impl.FlightServiceGrpc;

/**
 * Checks each call's token before anything of its request is read, and finds its session.
 *
 * <p>While a session holds state, its client is given a cookie. That proves nothing, and selects nothing. It only shows, on a
 * new connection, that the client has lost something of which it must be told.
 */
record Authenticator(Tokens tokens) implements ServerInterceptor {
    static final Context.Key<Caller> CALLER = Context.key("sheaf-caller");

    private static final Metadata.Key<String> AUTHORIZATION = header("authorization");
    private static final Metadata.Key<String> COOKIE = header("cookie");
    private static final Metadata.Key<String> SET_COOKIE = header("set-cookie");

    /** How much of a result may wait for the network before its query is held back. */
    private static final int BUFFERED_BYTES = 256 << 10;

    record Caller(Connections.Connection connection, ClientSession session) {}

    private static Metadata.Key<String> header(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        Optional<Role> role = tokens.roleOf(headers.get(AUTHORIZATION));
        if (role.isEmpty()) {
            return refuse(call, Status.UNAUTHENTICATED.withDescription(Tokens.REFUSAL));
        }
        Connections.Connection connection = Connections.of(call.getAttributes());
        Caller caller;
        try {
            caller = new Caller(connection, connection.session(role.get(), hasCookie(headers, role.get())));
        } catch (SheafException e) {
            Status status = e.kind() == ErrorKind.RESOURCE ? Status.RESOURCE_EXHAUSTED : Status.UNAVAILABLE;
            return refuse(call, status.withDescription(e.getMessage()));
        }
        call.setOnReadyThreshold(BUFFERED_BYTES);
        return Contexts.interceptCall(
                Context.current().withValue(CALLER, caller), new Reply<>(call, headers, caller), headers, next);
    }

    private static <Q> ServerCall.Listener<Q> refuse(ServerCall<Q, ?> call, Status status) {
        call.close(status, new Metadata());
        return new ServerCall.Listener<>() {};
    }

    private static String cookieName(Role role) {
        return "sheaf_" + role.name().toLowerCase(Locale.ROOT);
    }

    private static boolean hasCookie(Metadata headers, Role role) {
        Iterable<String> lines = Objects.requireNonNullElse(headers.getAll(COOKIE), List.of());
        return StreamSupport.stream(lines.spliterator(), false)
                .anyMatch(line -> line.contains(cookieName(role) + "=1"));
    }

    /** Adds the server's headers to a call, also to one that ends without a message. */
    private static final class Reply<Q, R> extends ForwardingServerCall.SimpleForwardingServerCall<Q, R> {
        private final Metadata request;
        private final Caller caller;
        private volatile boolean hasSentHeaders;

        Reply(ServerCall<Q, R> call, Metadata request, Caller caller) {
            super(call);
            this.request = request;
            this.caller = caller;
        }

        @Override
        public void sendHeaders(Metadata headers) {
            hasSentHeaders = true;
            // A client that shows a password expects a bearer token in exchange.
            if (getMethodDescriptor()
                    .getFullMethodName()
                    .equals(FlightServiceGrpc.getHandshakeMethod().getFullMethodName())) {
                headers.put(AUTHORIZATION, "Bearer " + Tokens.offeredIn(request.get(AUTHORIZATION)));
            }
            Role role = caller.session.role();
            if (caller.session.holdsState()) {
                headers.put(SET_COOKIE, cookieName(role) + "=1");
            } else if (hasCookie(request, role)) {
                headers.put(SET_COOKIE, cookieName(role) + "=0; Max-Age=0");
            }
            super.sendHeaders(headers);
        }

        @Override
        public void close(Status status, Metadata trailers) {
            if (!hasSentHeaders) {
                sendHeaders(new Metadata());
            }
            super.close(status, trailers);
        }
    }
}
