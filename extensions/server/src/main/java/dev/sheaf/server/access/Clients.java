package dev.sheaf.server.access;

import dev.sheaf.Database;
import dev.sheaf.Session;
import dev.sheaf.database.ApiBridge;
import dev.sheaf.database.ClientContext;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Opens the sessions of the server's clients: no more than the limit, and each confined. Thread-safe. */
public final class Clients implements AutoCloseable {
    private final Database database;
    private final String allowedPaths;
    private final Limits limits;
    private final Set<Session> open = new HashSet<>();
    private boolean isClosed;

    /** Clients may read the files in the folders {@code data}. */
    public Clients(Database database, List<Path> data, Limits limits) {
        this.database = database;
        this.allowedPaths = data.stream().map(Clients::asAllowedPath).collect(Collectors.joining(","));
        this.limits = limits;
    }

    private static String asAllowedPath(Path folder) {
        String path = folder.toAbsolutePath().toString();
        if (path.contains(",") || !path.equals(path.strip())) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED, "Cannot serve '" + path + "': its path has a comma, or ends in a space");
        }
        return path;
    }

    /** Throws if clients could read {@code secret}, which exists, because it lies in one of the folders {@code data}. */
    public static void requireOutOfReach(Path secret, List<Path> data) {
        try {
            for (Path folder : data) {
                if (secret.toRealPath().startsWith(folder.toRealPath())) {
                    throw new SheafException(
                            ErrorKind.INVALID, "Cannot serve " + folder + ": every client could read " + secret);
                }
            }
        } catch (IOException e) {
            throw FileErrors.of("Cannot tell whether clients could read " + secret, e);
        }
    }

    /** What lies behind a session, for the things that the public API does not offer. */
    public static ClientContext contextOf(Session session) {
        return ApiBridge.<Session, Object>get().context(session);
    }

    public Limits limits() {
        return limits;
    }

    /** A session, to hand back to {@link #release}. Past the limit it throws, with {@link ErrorKind#RESOURCE}. */
    public synchronized Session connect(Role role) {
        if (isClosed) {
            throw new SheafException(ErrorKind.CANCELLED, "The server is closing");
        }
        if (open.size() >= limits.sessions()) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The server has its limit of " + limits.sessions() + " sessions. Try again later");
        }
        Session session = database.connect();
        try {
            confine(session, role);
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
        open.add(session);
        return session;
    }

    private void confine(Session session, Role role) {
        session.set(Setting.ALLOWED_PATHS.name(), allowedPaths);
        session.setReadOnly(role == Role.READER);
        contextOf(session).restrict(new StatementRights(role));
    }

    /** Closes the session, which cancels what it runs. */
    public void release(Session session) {
        try {
            session.close();
        } finally {
            synchronized (this) {
                open.remove(session);
            }
        }
    }

    public synchronized int count() {
        return open.size();
    }

    @Override
    public void close() {
        List<Session> remaining;
        synchronized (this) {
            isClosed = true;
            remaining = List.copyOf(open);
        }
        remaining.forEach(this::release);
    }
}
