package dev.sheaf.database;

import dev.sheaf.database.catalog.CatalogEntry;
import dev.sheaf.database.catalog.SessionCatalog;
import dev.sheaf.database.function.SessionFunctions;
import dev.sheaf.database.recurring.BatchKind;
import dev.sheaf.database.recurring.RecurringQueries;
import dev.sheaf.database.recurring.RecurringQuery;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.table.TableCopy;
import dev.sheaf.datasource.arrow.ArrowTypes;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.optimizer.PlannerOptions;
import dev.sheaf.optimizer.QueryPlanner;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.sql.Binder;
import dev.sheaf.streams.LiveStream;
import dev.sheaf.streams.StreamHost;
import dev.sheaf.streams.WorkloadText;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A session's standing work: it carries out the statements on streams, summaries and recurring queries. Thread-safe. */
public final class Workload {
    /** Changes the date and the time of day at once. */
    private static final Duration ANOTHER_MOMENT = Duration.ofDays(1).plusSeconds(1);

    private final SessionCatalog catalog;
    private final QueryRunner runner;
    private final SessionFunctions functions;
    private final InstantSource clock;
    private final StreamHost host;
    private final RecurringQueries recurring;

    Workload(SessionCatalog catalog, QueryRunner runner, SessionFunctions functions, InstantSource clock) {
        this.catalog = catalog;
        this.runner = runner;
        this.functions = functions;
        this.clock = clock;
        this.host = new SessionHost(catalog.formats(), runner, clock);
        this.recurring = new RecurringQueries(clock, this::start);
    }

    public RecurringQueries recurring() {
        return recurring;
    }

    void create(Statement.CreateStream create, Cancellation cancellation) {
        catalog.create(
                create.name(),
                create.onConflict(),
                Statement.Kind.STREAM,
                cancellation,
                () -> new CatalogEntry.OfStream(create.name(), new LiveStream(create, host)));
    }

    void create(Statement.CreateSummary create, Cancellation cancellation) {
        catalog.create(create.name(), create.onConflict(), Statement.Kind.SUMMARY, cancellation, () -> {
            Plan query = bindDefinition(create.sql());
            LiveStream stream = stream(LiveStream.sourceOf(create.name(), query));
            return new CatalogEntry.OfSummary(create.name(), stream, stream.addSummary(create, query));
        });
    }

    /** Binding makes {@code now()} a literal, so it shows only as a difference between two moments. */
    private Plan bindDefinition(String sql) {
        Query query = Query.parse(sql);
        Catalog definitions = catalog.snapshotOfDefinitions();
        Plan plan = query.bind(new Binder(definitions, functions.snapshot(), clock.instant()));
        Plan later = query.bind(
                new Binder(definitions, functions.snapshot(), clock.instant().plus(ANOTHER_MOMENT)));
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

    private LiveStream stream(String name) {
        return catalog.stream(name)
                .orElseThrow(() -> new SheafException(
                        ErrorKind.NAME,
                        "Unknown stream \"" + name + "\""
                                + Suggestions.hint(
                                        name, streams().map(LiveStream::name).toList())));
    }

    private Stream<LiveStream> streams() {
        return catalog.entries().stream().flatMap(entry -> catalog.stream(entry.name()).stream());
    }

    long insert(LiveStream stream, Plan rows, Cancellation cancellation) {
        if (!rows.roots().getFirst().fields().stream().map(Field::type).toList().equals(stream.types())) {
            throw new SheafException(
                    ErrorKind.INVALID, "Stream \"" + stream.name() + "\" was replaced while the INSERT was starting");
        }
        try (QueryOutput output = runner.start(rows, cancellation)) {
            return stream.insert(output::next);
        }
    }

    public long append(String name, List<VectorSchemaRoot> batches) {
        return Failures.guard(() -> {
            LiveStream stream = stream(name);
            if (batches.isEmpty()) {
                return 0L;
            }
            var copy = (CatalogEntry.InMemory)
                    TableCopy.ofArrow(name, batches, ArrowTypes.NO_DICTIONARIES, runner.budget());
            try {
                return insert(stream, stream.conform(copy.table()), new Cancellation());
            } finally {
                copy.table().release();
            }
        });
    }

    private List<QueryOutput> start(List<RecurringQuery> batch, Instant now, Cancellation cancellation) {
        List<Query> queries = batch.stream().map(each -> Query.of(each.query())).toList();
        return runner.startAll(queries, binderAt(now), runner.options().recurring(), cancellation);
    }

    private Binder binderAt(Instant now) {
        return new Binder(catalog.snapshot(), functions.snapshot(), now);
    }

    /** The text of {@code EXPLAIN WORKLOAD}: each stream's scans, and then each kind of batch as it would run now. */
    String explain(boolean analyze) {
        var lines = new ArrayList<String>();
        streams().forEach(stream -> lines.addAll(stream.explain(analyze)));
        Binder binder = binderAt(clock.instant());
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
                var _ = runner.plan(plan);
                plans.put(each.name(), plan);
            } catch (SheafException e) {
                failures.add("  " + each.name() + " fails: " + e.getMessage());
            }
        }
        Plan batch = Plan.batch(List.copyOf(plans.values()));
        double cost = plans.isEmpty() ? 0 : QueryPlanner.cost(batch, options) * kind.perSecond();
        var lines = new ArrayList<>(List.of("Batch " + plans.keySet() + " every=" + WorkloadText.span(kind.cadence())
                + " runs_per_hour="
                + WorkloadText.count(
                        kind.perSecond() * (double) Duration.ofHours(1).toSeconds())
                + " cost=" + WorkloadText.cost(cost)));
        if (!plans.isEmpty()) {
            QueryPlanner.plan(batch, options).explain().lines().forEach(line -> lines.add("  " + line));
        }
        lines.addAll(failures);
        return lines;
    }
}
