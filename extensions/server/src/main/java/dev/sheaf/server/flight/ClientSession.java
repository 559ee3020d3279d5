package dev.sheaf.server.flight;

import com.google.protobuf.ByteString;
import dev.sheaf.Session;
import dev.sheaf.database.ClientContext;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.server.access.Clients;
import dev.sheaf.server.access.Role;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.flight.CallStatus;
import org.jspecify.annotations.Nullable;

/**
 * A Flight client's session, with all that its handles stand for. A handle is looked up in the caller's own session, so it
 * means nothing to another client. Thread-safe.
 */
final class ClientSession implements AutoCloseable {
    private final Clients clients;
    private final Role role;
    private final Session session;
    private final ClientContext context;
    private final OpenResults results;
    private final PreparedHandles prepared;
    private final IdleClock idle = new IdleClock();
    private final AtomicBoolean hasUnreportedLoss;
    private volatile boolean hasOwnObjects;
    private volatile boolean isGivenUp;
    private @Nullable ByteString transaction;

    /** {@code replacesState} says that the client had an earlier session, which ended with something in it. */
    ClientSession(Clients clients, Role role, boolean replacesState) {
        this.clients = clients;
        this.role = role;
        session = clients.connect(role);
        context = Clients.contextOf(session);
        results = new OpenResults(clients.limits().openResults());
        prepared = new PreparedHandles(context.budget().reservation("Bound parameters"));
        hasUnreportedLoss = new AtomicBoolean(replacesState);
        context.restrict(statement -> {
            if (leavesSomethingInSession(statement)) {
                hasOwnObjects = true;
            }
        });
    }

    private static boolean leavesSomethingInSession(Statement statement) {
        return switch (statement) {
            case Statement.Set _, Statement.SetVariable _, Statement.Use _, Statement.Prepare _ -> true;
            case Statement.Drop _ -> false;
            case Statement.Change change -> change.target().isTemporary();
            default -> false;
        };
    }

    Role role() {
        return role;
    }

    Session session() {
        return session;
    }

    ClientContext context() {
        return context;
    }

    OpenResults results() {
        return results;
    }

    PreparedHandles prepared() {
        return prepared;
    }

    IdleClock idle() {
        return idle;
    }

    /** Whether its statements could mean something else in a new session. */
    boolean holdsState() {
        try {
            return context.catalog().hasBegun() || hasOwnObjects || hasUnreportedLoss.get();
        } catch (SheafException _) {
            // It is closed, and what it held is gone without the client's knowing, unless the client asked.
            return !isGivenUp;
        }
    }

    /** Notes that the client wants it closed. */
    void giveUp() {
        isGivenUp = true;
    }

    /** Clients reconnect silently. The rest of a lost transaction must not then commit statement by statement. */
    void reportLoss() {
        if (hasUnreportedLoss.getAndSet(false)) {
            throw Statuses.error(
                    CallStatus.NOT_FOUND,
                    "The session ended, because it was idle or its connection was lost. Its transaction was rolled back,"
                            + " and its settings and temporary objects are gone. The next statement runs in a new session");
        }
    }

    /** Begins a transaction, and gives its handle. */
    synchronized ByteString begin() {
        context.run(new Statement.Begin(false));
        transaction = ByteString.copyFromUtf8(UUID.randomUUID().toString());
        return transaction;
    }

    synchronized void end(ByteString handle, boolean commits) {
        if (handle.isEmpty()) {
            throw new SheafException(ErrorKind.INVALID, "The request names no transaction");
        }
        requireTransaction(handle);
        transaction = null;
        context.run(commits ? new Statement.Commit() : new Statement.Rollback());
    }

    /** Throws unless a command with this handle, or with an empty one, would run where its client expects it to. */
    synchronized void requireTransaction(ByteString handle) {
        if (!context.catalog().hasBegun()) {
            transaction = null;
        }
        if (handle.isEmpty() && transaction != null) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "The session is in a transaction, so a statement outside it needs another connection");
        }
        if (!handle.isEmpty() && !handle.equals(transaction)) {
            throw Statuses.error(CallStatus.NOT_FOUND, "The transaction has ended, or is not this session's");
        }
    }

    /** Closes the results that have waited so long for their reader, and says whether the session has too. */
    boolean expire(Duration idleTime) {
        results.expire(idleTime);
        return results.count() == 0 && idle.exceeds(idleTime);
    }

    @Override
    public void close() {
        try (prepared) {
            results.close();
        } finally {
            clients.release(session);
        }
    }
}
