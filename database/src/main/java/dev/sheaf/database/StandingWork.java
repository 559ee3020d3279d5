package dev.sheaf.database;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.database.catalog.Binders;
import dev.sheaf.database.catalog.StreamViews;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.optimizer.PlannerOptions;
import dev.sheaf.optimizer.QueryPlanner;
import dev.sheaf.optimizer.RewrittenPlan;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.SqlScript;
import dev.sheaf.sql.SqlStatement;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.streams.WorkloadText;
import dev.sheaf.streams.recurring.BatchKind;
import dev.sheaf.streams.recurring.RecurringQueries;
import dev.sheaf.streams.recurring.RecurringQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A session's standing work: its recurring queries, and through {@link StreamCommands} its streams and summaries. Thread-safe. */
public final class StandingWork {
    private final DatabaseInstance database;
    private final SessionCatalog catalog;
    private final Binders binders;
    private final QueryRunner runner;
    private final StreamCommands streams;
    private final RecurringQueries<QueryOutput> recurring;
    private final boolean isInFolder;

    StandingWork(DatabaseInstance database, SessionCatalog catalog, Binders binders, QueryRunner runner) {
        this.database = database;
        this.catalog = catalog;
        this.binders = binders;
        this.runner = runner;
        this.streams = new StreamCommands(database, catalog, binders, runner);
        this.isInFolder = catalog.isDurable(StoredRules.nameOf(""));
        this.recurring = new RecurringQueries<>(
                database.clock(),
                new RecurringRunner(),
                isInFolder ? () -> database.storedRules().stored(false) : null);
        database.storedRules().follow();
    }

    public RecurringQueries<QueryOutput> recurring() {
        return recurring;
    }

    StreamCommands streams() {
        return streams;
    }

    public long append(String name, List<VectorSchemaRoot> batches) {
        return Failures.guard(() -> streams.append(name, batches));
    }

    /** Runs the recurring queries that are due: first those of the database, and then those of the session. */
    public void runDue() {
        database.storedRules().schedule().runDue();
        recurring.runDue();
    }

    void create(Statement.CreateRecurringQuery create) {
        SqlStatement query = SqlScript.parse(create.sql()).getFirst();
        if (!isInFolder || create.isTemporary()) {
            requireRunnable(query, binders, catalog.view());
            recurring.create(create);
            return;
        }
        Map<String, String> settings = settingsToKeep();
        try (OwnSession own = OwnSession.open(database, settings)) {
            own.catalog().use(catalog.currentSchema());
            // It will see none of this session's temporary objects.
            requireRunnable(query, own.binders(), own.catalog().view());
        }
        Instant now = database.clock().instant();
        changeStored(
                create.name(),
                (target, transaction) -> transaction.create(
                        target,
                        Statement.Kind.RECURRING_QUERY,
                        create.onConflict(),
                        name -> new CatalogEntry.Recurring(
                                name,
                                UUID.randomUUID().toString(),
                                create.period(),
                                create.sql(),
                                !query.isQuery(),
                                catalog.currentSchema(),
                                settings,
                                now)));
    }

    /** A stored query must neither mean something else nor reach more files than it did for its creator. */
    private Map<String, String> settingsToKeep() {
        var settings = new TreeMap<>(Map.of(
                Setting.TIME_ZONE.name(), runner.setting(Setting.TIME_ZONE).name()));
        AllowedPaths paths = runner.setting(Setting.ALLOWED_PATHS);
        if (!paths.equals(AllowedPaths.ANYWHERE)) {
            settings.put(Setting.ALLOWED_PATHS.name(), paths.toString());
        }
        return settings;
    }

    private void requireRunnable(SqlStatement query, Binders within, SessionCatalog.View view) {
        if (within.of(view).bind(query) instanceof Statement.ChangeRows insert) {
            catalog.requireWritable(insert.target());
            StreamCommands.requireFits(insert, view);
            if (!(view.get(insert.target()) instanceof TableEntry || StreamViews.isStream(view.get(insert.target())))) {
                throw new SheafException(
                        ErrorKind.UNSUPPORTED, "A recurring query can insert only into a table or a stream");
            }
        }
    }

    void drop(Statement.DropRecurringQuery drop) {
        if (!isInFolder || recurring.hasOwn(drop.name())) {
            recurring.drop(drop);
        } else {
            changeStored(
                    drop.name(),
                    (target, transaction) -> transaction.drop(
                            new Statement.Drop(target, Statement.Kind.RECURRING_QUERY, drop.ifExists(), false)));
        }
    }

    /** Like those of the session, stored ones come and go at once, whatever becomes of its transaction. */
    private void changeStored(String name, BiConsumer<QualifiedName, Transaction> change) {
        QualifiedName target = StoredRules.nameOf(name);
        catalog.writeBeside(target, (_, _) -> {}, transaction -> {
            change.accept(target, transaction);
            return null;
        });
        database.storedRules().follow();
        recurring.followStore();
    }

    /** With the current schema that the query is to have. */
    static SessionCatalog.View viewOf(RecurringQuery query, SessionCatalog.View view) {
        RecurringQuery.Stored stored = query.stored();
        return stored == null
                ? view
                : new SessionCatalog.View(view.catalogs(), view.temporary(), stored.schema(), view.began(), view.now());
    }

    /** Queries of one schema get one binder, so that they see the same rows and can share. */
    private Function<RecurringQuery, Plan> binding(SessionCatalog.View view) {
        var bySchema = new HashMap<String, Binder>();
        return query -> {
            SessionCatalog.View own = viewOf(query, view);
            return Query.of(query.query()).bind(bySchema.computeIfAbsent(own.currentSchema(), _ -> binders.of(own)));
        };
    }

    private final class RecurringRunner implements RecurringQueries.Runner<QueryOutput> {
        private final Cancellation closing = new Cancellation();

        @Override
        public List<QueryOutput> start(List<RecurringQuery> batch, Instant now) {
            try (Reclaimer.Guard tables = runner.guardTables()) {
                Function<RecurringQuery, Plan> binding = binding(tables.cover(() -> catalog.committed(now)));
                List<Supplier<Plan>> plans = batch.stream()
                        .<Supplier<Plan>>map(query -> () -> binding.apply(query))
                        .toList();
                return QueryRunner.extend(
                        tables,
                        new Batches(runner, closing)
                                .start(plans, runner.options().recurring()));
            }
        }

        @Override
        public Optional<SheafException> insert(RecurringQuery query, Instant now) {
            return new RecurringInsert(streams, query, now, closing).tryRun(RecurringInsert.Claim.NONE);
        }

        @Override
        public QueryOutput failed(SheafException cause) {
            return new QueryOutput(cause);
        }

        @Override
        public void close(QueryOutput result) {
            result.close();
        }

        @Override
        public void cancel() {
            closing.cancel();
        }
    }

    /** The text of {@code EXPLAIN WORKLOAD}: each stream's scans, each recurring INSERT, and each kind of batch as it would run now. */
    String explain(boolean analyze) {
        var lines = new ArrayList<String>();
        SessionCatalog.View view = catalog.committed(database.clock().instant());
        StreamCommands.streamsOf(view)
                .forEach(entry -> lines.addAll(binders.stream(view, entry).explain(analyze)));
        lines.addAll(explainInserts(database.storedRules().schedule()));
        lines.addAll(explainInserts(recurring));
        Function<RecurringQuery, Plan> binding = binding(view);
        BatchKind.of(recurring.all().stream().filter(query -> !query.inserts()).toList())
                .forEach(kind -> lines.addAll(explain(kind, binding)));
        return String.join("\n", lines);
    }

    private static List<String> explainInserts(RecurringQueries<?> schedule) {
        schedule.followStore();
        return schedule.all().stream()
                .filter(RecurringQuery::inserts)
                .map(query -> "Insert " + query.name() + " every=" + WorkloadText.span(query.period())
                        + schedule.errorOf(query)
                                .map(error -> " failed: " + error)
                                .orElse(""))
                .toList();
    }

    /** A query that cannot be planned is named and left out, as it would be from its batch. */
    private List<String> explain(BatchKind kind, Function<RecurringQuery, Plan> binding) {
        PlannerOptions options = runner.options().recurring();
        var plans = new LinkedHashMap<String, Plan>();
        var failures = new ArrayList<String>();
        for (RecurringQuery each : kind.queries()) {
            try {
                Plan plan = binding.apply(each);
                var _ = QueryPlanner.plan(RewrittenPlan.of(plan, options));
                plans.put(each.name(), plan);
            } catch (SheafException e) {
                failures.add("  " + each.name() + " fails: " + e.getMessage());
            }
        }
        var batch = RewrittenPlan.of(Plan.batch(List.copyOf(plans.values())), options);
        double cost = plans.isEmpty() ? 0 : QueryPlanner.cost(batch) * kind.perSecond();
        var lines = new ArrayList<>(List.of("Batch " + plans.keySet() + " every=" + WorkloadText.span(kind.cadence())
                + " runs_per_hour="
                + WorkloadText.count(
                        kind.perSecond() * (double) Duration.ofHours(1).toSeconds())
                + " cost=" + WorkloadText.cost(cost)));
        if (!plans.isEmpty()) {
            QueryPlanner.explain(batch).text().lines().forEach(line -> lines.add("  " + line));
        }
        lines.addAll(failures);
        return lines;
    }
}
