package dev.sheaf.server.flight;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.server.access.Clients;
import dev.sheaf.server.access.Role;
import io.grpc.Attributes;
import io.grpc.ServerTransportFilter;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Ties sessions to connections. Most drivers neither name a session nor close one, so only the end of the connection shows
 * that a client has gone. Thread-safe.
 */
final class Connections extends ServerTransportFilter {
    private static final Attributes.Key<Connection> KEY = Attributes.Key.create("sheaf-connection");

    private final Clients clients;
    private final Executor threads;
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();

    Connections(Clients clients, Executor threads) {
        this.clients = clients;
        this.threads = threads;
    }

    static Connection of(Attributes transport) {
        return Objects.requireNonNull(transport.get(KEY));
    }

    @Override
    public Attributes transportReady(Attributes transport) {
        var connection = new Connection();
        open.add(connection);
        return transport.toBuilder().set(KEY, connection).build();
    }

    /** Closing a session waits for its statements to stop, which the network's thread must not do. A connection that was never ready has no attributes. */
    @Override
    public void transportTerminated(@Nullable Attributes transport) {
        if (transport != null) {
            threads.execute(of(transport)::close);
        }
    }

    void expireIdle() {
        open.forEach(Connection::expireIdle);
    }

    long openResults() {
        return open.stream()
                .flatMap(connection -> connection.sessions().stream())
                .mapToLong(session -> session.results().count())
                .sum();
    }

    /** It has a session for each token that it has used. */
    final class Connection {
        private final Map<Role, ClientSession> sessions = new EnumMap<>(Role.class);
        private final Set<Role> expiredWithState = EnumSet.noneOf(Role.class);
        private boolean isClosed;

        /** {@code claimsState} says that the client believes it has a session with something in it. */
        synchronized ClientSession session(Role role, boolean claimsState) {
            if (isClosed) {
                throw new SheafException(ErrorKind.CANCELLED, "The connection is closed");
            }
            ClientSession session = sessions.computeIfAbsent(
                    role, _ -> new ClientSession(clients, role, claimsState || expiredWithState.contains(role)));
            expiredWithState.remove(role);
            // It must not expire between here and the call's work.
            session.idle().beginWork();
            session.idle().endWork();
            return session;
        }

        private synchronized List<ClientSession> sessions() {
            return List.copyOf(sessions.values());
        }

        void close(ClientSession session) {
            synchronized (this) {
                sessions.remove(session.role(), session);
            }
            session.close();
        }

        private synchronized void expireIdle() {
            for (ClientSession session : sessions()) {
                if (session.expire(clients.limits().idleTime())) {
                    if (session.holdsState()) {
                        expiredWithState.add(session.role());
                    }
                    close(session);
                }
            }
        }

        private void close() {
            synchronized (this) {
                isClosed = true;
            }
            try {
                sessions().forEach(this::close);
            } finally {
                open.remove(this);
            }
        }
    }
}
