package dev.sheaf.database;

import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.database.catalog.Binders;
import dev.sheaf.database.catalog.StreamEntry;
import dev.sheaf.database.catalog.SummaryEntry;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.table.TableCopy;
import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.optimizer.PlannerOptions;
import dev.sheaf.optimizer.QueryPlanner;
import dev.sheaf.optimizer.RewrittenPlan;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.sql.Binder;
import dev.sheaf.streams.LiveStream;
import dev.sheaf.streams.StreamContext;
import dev.sheaf.streams.WorkloadText;
import dev.sheaf.streams.recurring.BatchKind;
import dev.sheaf.streams.recurring.RecurringQueries;
import dev.sheaf.streams.recurring.RecurringQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A session's standing work: it carries out the statements on streams, summaries and recurring queries. Thread-safe. */
public final class StandingWork {
    /** Changes the date and the time of day at once. */
    private static final Duration ANOTHER_MOMENT = Duration.ofDays(1).plusSeconds(1);

    private final SessionCatalog catalog;
    private final Binders binders;
    private final QueryRunner runner;
    private final StreamContext streams;
    private final RecurringQueries<QueryOutput> recurring;

    StandingWork(DatabaseInstance database, SessionCatalog catalog, Binders binders, QueryRunner runner) {
        this.catalog = catalog;
        this.binders = binders;
        this.runner = runner;
        this.streams = new SessionStreams(database, runner);
        this.recurring = new RecurringQueries<>(database.clock(), new RecurringRunner());
    }

    public RecurringQueries<QueryOutput> recurring() {
        return recurring;
    }

    void create(Statement.CreateStream create, Transaction transaction) {
        requireAutoCommit("CREATE STREAM");
        requireTransient("STREAM", create.target());
        transaction.create(create.target(), Statement.Kind.STREAM, create.onConflict(), name -> {
            String location = create.location();
            if (location != null) {
                binders.files().allowedPaths().requireFolder(location);
            }
            return new StreamEntry(name, new LiveStream(create, streams), location);
        });
    }

    void create(Statement.CreateSummary create, Transaction transaction, SessionCatalog.View view) {
        requireAutoCommit("CREATE SUMMARY");
        requireTransient("SUMMARY", create.target());
        transaction.create(create.target(), Statement.Kind.SUMMARY, create.onConflict(), name -> {
            Plan query = bindDefinition(create.sql(), view.now());
            String sourceName = LiveStream.sourceOf(create.name(), query);
            StreamEntry source = streamsOf(view)
                    .filter(entry -> entry.stream().name().equals(sourceName))
                    .findFirst()
                    .orElseThrow(() -> unknownStream(sourceName, view));
            // A summary cannot outlast its stream.
            if (source.name().isTemporary() && !name.isTemporary()) {
                throw new SheafException(ErrorKind.INVALID, "A summary of a temporary stream must be temporary too");
            }
            return new SummaryEntry(name, source, source.stream().addSummary(create, query));
        });
    }

    void create(Statement.CreateRecurringQuery create) {
        if (!create.isTemporary()) {
            requireTransient("RECURRING QUERY", new QualifiedName(QualifiedName.MAIN, create.name()));
        }
        recurring.create(create);
    }

    private void requireTransient(String kind, QualifiedName name) {
        if (catalog.isDurable(name)) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "CREATE %1$s is not supported in a database folder, which would not keep it. Use CREATE TEMP %1$s"
                            .formatted(kind));
        }
    }

    /** What a stream has taken in cannot be rolled back. */
    private void requireAutoCommit(String statement) {
        if (catalog.isInTransaction()) {
            throw new SheafException(ErrorKind.UNSUPPORTED, statement + " is not supported in a transaction");
        }
    }

    /** Binding makes {@code now()} a literal, so it shows only as a difference between two moments. */
    private Plan bindDefinition(String sql, Instant now) {
        Query query = Query.parse(sql);
        Plan plan = query.bind(binders.ofDefinitions(catalog.committed(now)));
        Plan later = query.bind(binders.ofDefinitions(catalog.committed(now.plus(ANOTHER_MOMENT))));
        if (!literals(plan).equals(literals(later))) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "The current time is not supported in a summary: use window_end, when reading it");
        }
        return plan;
    }

    private static List<Expr> literals(Plan plan) {
        var literals = new ArrayList<Expr>();
        var _ = Nodes.transformExpressions(plan.roots().getFirst().node(), part -> {
            if (part instanceof Expr.Literal) {
                literals.add(part);
            }
            return part;
        });
        return literals;
    }

    private static Stream<StreamEntry> streamsOf(SessionCatalog.View view) {
        return view.entries(QualifiedName.CATALOG).stream()
                .filter(StreamEntry.class::isInstance)
                .map(StreamEntry.class::cast);
    }

    private static SheafException unknownStream(String name, SessionCatalog.View view) {
        List<String> names = streamsOf(view).map(entry -> entry.name().name()).toList();
        return new SheafException(ErrorKind.NAME, "Unknown stream \"" + name + "\"" + Suggestions.hint(name, names));
    }

    long insert(StreamEntry target, Plan rows, Cancellation cancellation) {
        catalog.requireWritable(target.name());
        requireAutoCommit("Adding rows to a stream");
        LiveStream stream = target.streamWithin(binders.files().allowedPaths());
        try (QueryOutput output = runner.start(rows, cancellation)) {
            return stream.insert(output::next);
        }
    }

    public long append(String name, List<VectorSchemaRoot> batches) {
        return Failures.guard(() -> {
            SessionCatalog.View view = catalog.view();
            Binder binder = binders.of(view);
            Catalog names = binder.catalog();
            if (!(view.get(names.resolve(name, names.searchPath())) instanceof StreamEntry target)) {
                throw unknownStream(name, view);
            }
            if (batches.isEmpty()) {
                return 0L;
            }
            MemoryTable copy =
                    TableCopy.ofArrow(name, batches, ArrowTypes.NO_DICTIONARIES, runner.budget(), runner::runTasks);
            try {
                return insert(target, binder.inZone(() -> target.stream().conform(copy)), new Cancellation());
            } finally {
                copy.release();
            }
        });
    }

    private final class RecurringRunner implements RecurringQueries.Runner<QueryOutput> {
        private final Cancellation closing = new Cancellation();

        @Override
        public List<QueryOutput> start(List<RecurringQuery> batch, Instant now) {
            List<Query> queries =
                    batch.stream().map(each -> Query.of(each.query())).toList();
            try (Reclaimer.Guard tables = runner.guardTables()) {
                List<Supplier<Plan>> plans = Query.boundBy(tables.cover(() -> binderAt(now)), queries);
                return QueryRunner.extend(
                        tables,
                        new Batches(runner, closing)
                                .start(plans, runner.options().recurring()));
            }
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

    private Binder binderAt(Instant now) {
        return binders.of(catalog.committed(now));
    }

    /** The text of {@code EXPLAIN WORKLOAD}: each stream's scans, and then each kind of batch as it would run now. */
    String explain(boolean analyze) {
        var lines = new ArrayList<String>();
        SessionCatalog.View view = catalog.committed(streams.clock().instant());
        streamsOf(view)
                .forEach(entry -> lines.addAll(
                        entry.streamWithin(binders.files().allowedPaths()).explain(analyze)));
        Binder binder = binders.of(view);
        BatchKind.of(recurring.all()).forEach(kind -> lines.addAll(explain(kind, binder)));
        return String.join("\n", lines);
    }

    /** A query that cannot be planned is named and left out, as it would be from its batch. */
    private List<String> explain(BatchKind kind, Binder binder) {
        PlannerOptions options = runner.options().recurring();
        var plans = new LinkedHashMap<String, Plan>();
        var failures = new ArrayList<String>();
        for (RecurringQuery each : kind.queries()) {
            try {
                Plan plan = Query.of(each.query()).bind(binder);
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
