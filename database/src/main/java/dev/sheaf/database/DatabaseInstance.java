package dev.sheaf.database;

import dev.sheaf.catalog.CatalogStore;
import dev.sheaf.catalog.Catalogs;
import dev.sheaf.catalog.DurableCatalog;
import dev.sheaf.catalog.MemoryEntry;
import dev.sheaf.database.admission.AdmissionQueue;
import dev.sheaf.database.admission.QueryLog;
import dev.sheaf.database.function.UserFunctions;
import dev.sheaf.database.settings.DatabaseSettings;
import dev.sheaf.database.settings.SessionSettings;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.database.settings.Settings;
import dev.sheaf.datasource.FileFormats;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryCeiling;
import dev.sheaf.extension.FileStore;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.storage.Requests;
import dev.sheaf.storage.Stores;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One database: what its sessions have in common. Thread-safe. */
public final class DatabaseInstance implements AutoCloseable {
    private final InstantSource clock;
    private final Resources resources;
    private final DatabaseSettings settings = new DatabaseSettings(this::apply);
    private final FileFormats formats;
    private final DurableCatalog.Host host;
    private final Catalogs catalogs;
    private final UserFunctions functions = new UserFunctions();
    private final ParsedScripts scripts = new ParsedScripts();
    private final PlanCache plans = new PlanCache();

    private final AdmissionQueue admission;
    private final QueryLog log;
    private final AtomicLong sessionIds = new AtomicLong();

    /** Runs the work of streams and of stored tables, which outlives the session that happens to start it. */
    private final QueryRunner streamRunner;

    private final Set<ClientContext> sessions = new LinkedHashSet<>();
    private final StoredStreams storedStreams = new StoredStreams(this);
    private final StoredRules storedRules;
    private boolean isClosed;

    /** {@code clock} gives {@code now()}, and says when recurring queries are due. */
    public DatabaseInstance(InstantSource clock) {
        this(clock, MemoryCeiling.JVM.newBudget());
    }

    public DatabaseInstance(InstantSource clock, MemoryBudget budget) {
        this(clock, budget, null);
    }

    /** Opens or creates the database in {@code folder}. */
    public DatabaseInstance(InstantSource clock, String folder) {
        this(
                clock,
                MemoryCeiling.JVM.newBudget(),
                lender -> provider("A database folder").open(folder, lender));
    }

    /** Without an {@code opener}, it is in memory. */
    public DatabaseInstance(
            InstantSource clock, MemoryBudget budget, @Nullable Function<DurableCatalog.Host, DurableCatalog> opener) {
        this.clock = clock;
        this.resources = new Resources(budget);
        this.formats = new FileFormats(() -> AllowedPaths.ANYWHERE, budget);
        this.admission = new AdmissionQueue(
                resources.workers(),
                batch -> resources.start(plans.together(batch)),
                () -> settings.values().get(Setting.MAX_CONCURRENT_QUERIES),
                System::nanoTime);
        this.log = new QueryLog(clock);
        this.streamRunner = new QueryRunner(resources, new SessionSettings(settings));
        sizeColumnCache(settings.values());
        this.host = new DurableCatalog.Host(
                formats,
                budget,
                streamRunner::runTasks,
                streamRunner::scan,
                clock,
                () -> settings.values().get(Setting.DATA_LOCATION));
        CatalogStore own = opener == null
                ? new CatalogStore(QualifiedName.MAIN, MemoryEntry.factory(budget))
                : new CatalogStore(opener.apply(host));
        this.catalogs = new Catalogs(own, budget.reclaimer());
        this.storedRules = new StoredRules(this, own);
        storedRules.follow();
    }

    private static DurableCatalog.Provider provider(String purpose) {
        return ServiceLoader.load(DurableCatalog.Provider.class, DatabaseInstance.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new SheafException(
                        ErrorKind.UNSUPPORTED, purpose + " needs dev.sheaf:sheaf-iceberg on the class path"));
    }

    void attach(Statement.Attach request, AllowedPaths rights) {
        catalogs.attach(request, () -> provider("ATTACH").attach(request, host.confinedTo(rights)));
    }

    private void apply(Settings changed) {
        resources.configure(changed);
        formats.stores()
                .configure(
                        new Requests(
                                Duration.ofSeconds(changed.get(Setting.HTTP_TIMEOUT)),
                                changed.get(Setting.HTTP_RETRIES)),
                        changed.get(Setting.TEMP_DIRECTORY),
                        changed.get(Setting.MAX_TEMP_DIRECTORY_SIZE));
        formats.fitCachesTo(resources.budget().limit());
        sizeColumnCache(changed);
    }

    private void sizeColumnCache(Settings values) {
        formats.columnCache()
                .resize(values.get(Setting.COLUMN_CACHE)
                        .within(resources.budget().limit()));
    }

    public ClientContext connect() {
        return new ClientContext(this, false);
    }

    public void register(String scheme, FileStore store) {
        formats.stores().register(scheme, new UserStore(store));
    }

    /** Changes a setting of the database, or the value with which later sessions start. */
    public void set(String name, String value) {
        settings.set(name, value);
    }

    synchronized void add(ClientContext session) {
        if (isClosed) {
            throw new SheafException(ErrorKind.CANCELLED, "The database is closed");
        }
        sessions.add(session);
        formats.columnCache().setServesManyClients(hasSeveralSessions());
    }

    synchronized void remove(ClientContext session) {
        sessions.remove(session);
        formats.columnCache().setServesManyClients(hasSeveralSessions());
    }

    synchronized boolean hasSeveralSessions() {
        return sessions.size() > 1;
    }

    long newSessionId() {
        return sessionIds.incrementAndGet();
    }

    AdmissionQueue admission() {
        return admission;
    }

    QueryLog log() {
        return log;
    }

    InstantSource clock() {
        return clock;
    }

    Resources resources() {
        return resources;
    }

    DatabaseSettings settings() {
        return settings;
    }

    FileFormats formats() {
        return formats;
    }

    Catalogs catalogs() {
        return catalogs;
    }

    UserFunctions functions() {
        return functions;
    }

    ParsedScripts scripts() {
        return scripts;
    }

    PlanCache plans() {
        return plans;
    }

    StoredStreams storedStreams() {
        return storedStreams;
    }

    StoredRules storedRules() {
        return storedRules;
    }

    QueryRunner streamRunner() {
        return streamRunner;
    }

    /** Closes its sessions, and frees everything. */
    @Override
    public void close() {
        List<ClientContext> open;
        synchronized (this) {
            isClosed = true;
            open = List.copyOf(sessions);
        }
        storedRules.close();
        open.forEach(ClientContext::stop);
        storedStreams.close();
        catalogs.stopUpkeep();
        admission.close();
        streamRunner.close();
        resources.close();
        formats.fitCachesTo(0);
        formats.columnCache().resize(0);
        scripts.clear();
        plans.clear();
        try (Stores _ = formats.stores();
                catalogs) {
            release(open);
        }
    }

    /** One session may fail to close what the application gave it, which must not keep the others alive. */
    private static void release(List<ClientContext> sessions) {
        RuntimeException first = null;
        for (ClientContext session : sessions) {
            try {
                session.release();
            } catch (RuntimeException e) {
                first = Objects.requireNonNullElse(first, e);
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
