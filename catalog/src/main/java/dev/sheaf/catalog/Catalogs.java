package dev.sheaf.catalog;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.storage.AllowedPaths;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A database's own catalog, and those that are attached to it. Thread-safe. One that is detached is closed when the last
 * statement or transaction that uses it has ended.
 */
public final class Catalogs implements AutoCloseable {
    private final Reclaimer reclaimer;
    private final Member own;
    private final Map<String, Member> attached = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private boolean isClosed;

    /** The database is one of the {@code holders}, until it detaches the catalog. */
    private record Member(
            String name, CatalogStore store, boolean isReadOnly, AllowedPaths reach, AtomicInteger holders) {
        void release() {
            if (holders.decrementAndGet() == 0) {
                store.close();
            }
        }
    }

    /** Keeps one catalog open, and its files in place. Closing it takes effect when the statements that saw it have ended. */
    final class Hold implements AutoCloseable {
        private final Member member;
        private final long birth = reclaimer.now();
        private final @Nullable Runnable unpin;

        private Hold(Member member, boolean withFiles) {
            DurableCatalog durable = withFiles ? member.store.durable() : null;
            this.member = member;
            this.unpin = durable == null ? null : durable.pin();
            member.holders.incrementAndGet();
        }

        String name() {
            return member.name;
        }

        CatalogStore store() {
            return member.store;
        }

        boolean isReadOnly() {
            return member.isReadOnly;
        }

        @Override
        public void close() {
            if (unpin == null) {
                member.release();
                return;
            }
            reclaimer.retire(birth, () -> {
                unpin.run();
                member.release();
            });
        }
    }

    /** Takes over {@code store}. */
    public Catalogs(CatalogStore store, Reclaimer reclaimer) {
        this.reclaimer = reclaimer;
        this.own = new Member(QualifiedName.CATALOG, store, false, AllowedPaths.ANYWHERE, new AtomicInteger(1));
    }

    /** Calls {@code opener} only if the name is free. */
    public void attach(Statement.Attach request, Supplier<DurableCatalog.Attached> opener) {
        if (!isFree(request)) {
            return;
        }
        DurableCatalog.Attached opened = opener.get();
        var store = new CatalogStore(opened.catalog());
        var member = new Member(request.name(), store, opened.isReadOnly(), opened.reach(), new AtomicInteger(1));
        synchronized (this) {
            if (!isClosed && attached.putIfAbsent(request.name(), member) == null) {
                return;
            }
        }
        // Another session was quicker.
        store.close();
        var _ = isFree(request);
    }

    private synchronized boolean isFree(Statement.Attach request) {
        String name = request.name();
        boolean isReserved = Stream.of(QualifiedName.CATALOG, QualifiedName.TEMP, QualifiedName.INFORMATION_SCHEMA)
                .anyMatch(name::equalsIgnoreCase);
        if (isReserved || !QualifiedName.local(name).equals(name)) {
            throw new SheafException(ErrorKind.NAME, "A catalog cannot be attached as \"" + name + "\"");
        }
        if (attached.containsKey(name) && !request.ifNotExists()) {
            throw new SheafException(SqlState.DUPLICATE_OBJECT, "The catalog \"" + name + "\" is already attached");
        }
        return !attached.containsKey(name);
    }

    /** Whether a session with these rights had one of this name. */
    boolean detach(String name, AllowedPaths rights) {
        Member member;
        synchronized (this) {
            member = attached.get(name);
            if (member == null || !rights.covers(member.reach)) {
                return false;
            }
            attached.remove(name);
        }
        member.release();
        return true;
    }

    /** Lends a hold on each catalog that a session with these rights may use, the database's own first. */
    void forEach(AllowedPaths rights, Consumer<Hold> visitor) {
        for (String name : names()) {
            try (Hold hold = hold(name, rights)) {
                if (hold != null) {
                    visitor.accept(hold);
                }
            }
        }
    }

    synchronized List<String> names() {
        return Stream.concat(Stream.of(own.name), attached.keySet().stream()).toList();
    }

    /** Null unless a session with these rights may use a catalog of this name. */
    @Nullable
    Hold hold(String name, AllowedPaths rights) {
        return hold(name, rights, true);
    }

    /** The same, but it keeps no file. */
    @Nullable
    Hold holdOpen(String name, AllowedPaths rights) {
        return hold(name, rights, false);
    }

    private synchronized @Nullable Hold hold(String name, AllowedPaths rights, boolean withFiles) {
        if (name.equals(own.name)) {
            return new Hold(own, withFiles);
        }
        Member member = attached.get(name);
        return member == null || !rights.covers(member.reach) ? null : new Hold(member, withFiles);
    }

    synchronized boolean isReadOnly(String name) {
        Member member = attached.get(name);
        return member != null && member.isReadOnly;
    }

    boolean isDurable() {
        return own.store.isDurable();
    }

    /** See {@link DurableCatalog#stopUpkeep}. */
    public void stopUpkeep() {
        List<Member> all;
        synchronized (this) {
            all = Stream.concat(Stream.of(own), attached.values().stream()).toList();
        }
        all.stream()
                .map(member -> member.store.durable())
                .filter(Objects::nonNull)
                .forEach(DurableCatalog::stopUpkeep);
    }

    @Override
    public void close() {
        synchronized (this) {
            isClosed = true;
        }
        try (CatalogStore _ = own.store) {
            names().forEach(name -> detach(name, AllowedPaths.ANYWHERE));
        }
    }
}
