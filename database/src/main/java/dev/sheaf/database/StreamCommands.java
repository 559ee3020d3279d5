package dev.sheaf.database;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.DurableTable;
import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.database.catalog.Binders;
import dev.sheaf.database.catalog.StreamEntry;
import dev.sheaf.database.catalog.StreamViews;
import dev.sheaf.database.catalog.SummaryEntry;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.database.table.TableCopy;
import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.FileLayout;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.catalog.TableRole;
import dev.sheaf.logical.catalog.TableRole.StreamRole;
import dev.sheaf.logical.catalog.TableRole.SummaryRole;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.Binder;
import dev.sheaf.storage.LocalPaths;
import dev.sheaf.streams.LiveStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Carries out a session's statements on streams and summaries, in memory or in a database folder. Thread-safe. */
record StreamCommands(DatabaseInstance database, SessionCatalog catalog, Binders binders, QueryRunner runner) {
    /** Changes the date and the time of day at once. */
    private static final Duration ANOTHER_MOMENT = Duration.ofDays(1).plusSeconds(1);

    private static final String MUST_STAND_ALONE =
            "A summary in a database folder cannot use a view, a macro, a named type or a variable, which could change under its saved states";

    void create(Statement.CreateStream create, Transaction transaction, SessionCatalog.View view) {
        requireAutoCommit("CREATE STREAM");
        if (create.target().isAttached()) {
            throw unsupported("CREATE STREAM is not supported in an attached catalog");
        }
        transaction.create(create.target(), Statement.Kind.STREAM, create.onConflict(), name -> {
            requireNoStoredSummaries(name, view);
            String location = create.location();
            requireNoLocation(create.retention(), location);
            if (location != null) {
                binders.files().allowedPaths().requireFolder(location);
            }
            return catalog.isDurable(name)
                    ? storedStream(name, create, transaction.tables())
                    : new StreamEntry(name, new LiveStream(create, new SessionStreams(database, runner)), location);
        });
    }

    /** Files are merged only within a day, so that retention can remove them whole. */
    private CatalogEntry storedStream(QualifiedName name, Statement.CreateStream create, TableEntry.Factory tables) {
        var columns = new ArrayList<>(create.columns());
        int time = LiveStream.timeField(
                create.name(), columns.stream().map(ColumnDefinition::field).toList());
        columns.set(time, columns.get(time).withNotNull(true));
        var byDay = new FileLayout(
                List.of(new FileLayout.PartitionKey(columns.get(time).name(), FileLayout.Transform.DAY, 0)), List.of());
        String location = create.location();
        if (location != null) {
            // Its files are checked now, and it will be found again from any working directory.
            new LiveStream(create, new SessionStreams(database, runner)).close();
            location = LocalPaths.absolute(location);
        }
        var empty =
                (DurableTable) tables.create(name, TableDefinition.of(List.of()).withColumns(columns), byDay);
        try {
            return empty.withRole(
                    new StreamRole(UUID.randomUUID().toString(), location, create.retention(), TableRole.NEVER));
        } finally {
            empty.release();
        }
    }

    private static void requireNoLocation(@Nullable Duration retention, @Nullable String location) {
        if (retention != null && location != null) {
            throw unsupported(
                    "RETAIN is not supported for a stream with a LOCATION, whose summaries are rebuilt from its files."
                            + " Keep it in a database folder instead");
        }
    }

    void requireNoStoredSummaries(QualifiedName name, SessionCatalog.View view) {
        CatalogEntry stream = view.get(name);
        if (stream != null) {
            StreamEntry.requireNoSummaries(
                    stream,
                    SummaryTable.allOf(stream, view.of(name.home())).stream()
                            .map(summary -> summary.table().name().toString())
                            .toList());
        }
    }

    void create(Statement.CreateSummary create, Transaction transaction, SessionCatalog.View view) {
        requireAutoCommit("CREATE SUMMARY");
        transaction.create(create.target(), Statement.Kind.SUMMARY, create.onConflict(), name -> {
            Plan query = bindDefinition(create.sql(), view.now());
            String sourceName = LiveStream.sourceOf(create.name(), query);
            CatalogEntry source = streamsOf(view)
                    .filter(entry -> StreamViews.definition(entry).name().equals(sourceName))
                    .findFirst()
                    .orElseThrow(() -> unknownStream(sourceName, view));
            // A summary cannot outlast its stream.
            if (source.name().isTemporary() && !name.isTemporary()) {
                throw new SheafException(ErrorKind.INVALID, "A summary of a temporary stream must be temporary too");
            }
            if (source instanceof StreamEntry entry && !catalog.isDurable(name)) {
                return new SummaryEntry(name, entry, entry.stream().addSummary(create, query));
            }
            if (source instanceof DurableTable table && table.name().schema().equals(name.schema())) {
                return storedSummary(name, create, query, table, binders.stream(view, table), transaction.tables());
            }
            throw unsupported(
                    "In a database folder, a summary must be in the schema of its stream, and so cannot be temporary unless that is");
        });
    }

    private CatalogEntry storedSummary(
            QualifiedName name,
            Statement.CreateSummary create,
            Plan inSession,
            DurableTable stream,
            LiveStream live,
            TableEntry.Factory tables) {
        var role = new SummaryRole(
                UUID.randomUUID().toString(),
                Objects.requireNonNull(stream.role()).id(),
                stream.definition().columns().size(),
                create.sql(),
                runner.setting(Setting.TIME_ZONE).name(),
                create.width(),
                create.retention(),
                null);
        Plan query;
        try {
            query = SummaryTable.bind(role, stream, database);
        } catch (SheafException e) {
            throw new SheafException(ErrorKind.UNSUPPORTED, MUST_STAND_ALONE + ": " + e.getMessage(), e);
        }
        if (!literals(query).equals(literals(inSession))) {
            throw unsupported(MUST_STAND_ALONE);
        }
        return SummaryTable.create(name, role, live.firstStates(create, query), live.isInTable(), tables, runner);
    }

    void alter(Statement.AlterStream alter, Transaction transaction, SessionCatalog.View view) {
        requireAutoCommit("ALTER STREAM");
        CatalogEntry entry = transaction.existing(alter.target());
        if (entry instanceof DurableTable table && table.role() instanceof StreamRole role) {
            requireNoLocation(alter.retention(), role.location());
            transaction.redefine(
                    alter.setsRetention()
                            ? table.withRole(role.withRetention(alter.retention()))
                            : widened(table, alter.added()));
        } else {
            requireNoLocation(alter.retention(), ((StreamEntry) entry).location());
            binders.stream(view, entry).alter(alter);
        }
    }

    private static TableEntry widened(TableEntry table, List<Field> added) {
        var columns = new ArrayList<>(table.definition().columns());
        var nulls = new HashMap<Integer, Scalar>();
        for (Field field : added) {
            int id = table.definition().lastColumnId() + 1 + nulls.size();
            columns.add(ColumnDefinition.of(id, field));
            nulls.put(id, Scalar.nullOf(field.type()));
        }
        return table.redefined(table.name(), table.definition().withColumns(columns), nulls)
                .orElseThrow();
    }

    /** The statements for tables must not reach the tables that hold streams and summaries. */
    static void requireFits(Statement.Change change, SessionCatalog.View view) {
        CatalogEntry entry = view.get(change.target());
        boolean isForTables = change instanceof Statement.Rename
                || change instanceof Statement.CreateIndex
                || change instanceof Statement.AnalyzeChange
                || change instanceof Statement.Truncate
                || (change instanceof Statement.ChangeRows && !StreamViews.isStream(entry));
        if (isForTables && entry != null && DurableTable.roleOf(entry) != null) {
            throw unsupported(entry.describe() + " is not a table, so this statement does not support it");
        }
    }

    long delete(Statement.ChangeRows delete, SessionCatalog.View view, TableWriter tables) {
        requireAutoCommit("Deleting from a stream");
        if (delete.layout().hasValues()) {
            throw Transaction.conflict("\"" + delete.target() + "\" has become a stream");
        }
        CatalogEntry entry = tables.transaction().existing(delete.target());
        LiveStream stream = binders.stream(view, entry);
        if (stream.isInTable()) {
            return tables.change(stream.deletionFrom(((TableEntry) entry).rows(), delete), _ -> {});
        }
        return stream.delete(delete, (plan, consumer) -> {
            try (QueryOutput output = runner.start(plan, tables.cancellation())) {
                output.forEach(consumer);
            }
        });
    }

    /** What a stream has taken in cannot be rolled back. */
    private void requireAutoCommit(String statement) {
        if (catalog.isInTransaction()) {
            throw unsupported(statement + " is not supported in a transaction");
        }
    }

    private static SheafException unsupported(String message) {
        return new SheafException(ErrorKind.UNSUPPORTED, message);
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

    static Stream<CatalogEntry> streamsOf(SessionCatalog.View view) {
        return view.entries(QualifiedName.CATALOG).stream().filter(StreamViews::isStream);
    }

    private static SheafException unknownStream(String name, SessionCatalog.View view) {
        List<String> names = streamsOf(view).map(entry -> entry.name().name()).toList();
        return new SheafException(ErrorKind.NAME, "Unknown stream \"" + name + "\"" + Suggestions.hint(name, names));
    }

    long insert(QualifiedName target, Plan rows, SessionCatalog.View view, Cancellation cancellation) {
        requireAutoCommit("Adding rows to a stream");
        return insertBeside(target, rows, view, cancellation);
    }

    /** It is no part of the session's transaction. */
    long insertBeside(QualifiedName target, Plan rows, SessionCatalog.View view, Cancellation cancellation) {
        catalog.requireWritable(target);
        CatalogEntry entry = Objects.requireNonNull(view.get(target));
        LiveStream stream = binders.stream(view, entry);
        try (QueryOutput output = runner.start(rows, cancellation)) {
            return stored(entry).map(table -> table.insert(output::next)).orElseGet(() -> stream.insert(output::next));
        }
    }

    /** Empty unless it is a stream whose rows are in a stored table. */
    Optional<StoredStream> stored(@Nullable CatalogEntry entry) {
        return entry instanceof DurableTable table && table.role() instanceof StreamRole role && role.location() == null
                ? Optional.of(database.storedStreams().of(table, role))
                : Optional.empty();
    }

    long append(String name, List<VectorSchemaRoot> batches) {
        try (Reclaimer.Guard tables = runner.guardTables()) {
            SessionCatalog.View view = tables.cover(catalog::view);
            Binder binder = binders.of(view);
            QualifiedName target =
                    binder.catalog().resolve(name, binder.catalog().searchPath());
            Table definition = binder.catalog().streamDefinition(target).orElseThrow(() -> unknownStream(name, view));
            if (batches.isEmpty()) {
                return 0;
            }
            MemoryTable copy =
                    TableCopy.ofArrow(name, batches, ArrowTypes.NO_DICTIONARIES, runner.budget(), runner::runTasks);
            try {
                return insert(
                        target, binder.inZone(() -> LiveStream.conform(copy, definition)), view, new Cancellation());
            } finally {
                copy.release();
            }
        }
    }
}
