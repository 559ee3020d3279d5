package dev.sheaf.database;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.SequenceEntry;
import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.catalog.Transaction;
import dev.sheaf.database.catalog.Binders;
import dev.sheaf.database.catalog.ExternalTables;
import dev.sheaf.database.catalog.StreamViews;
import dev.sheaf.database.result.BufferedStream;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.UpdateCount;
import dev.sheaf.database.settings.SessionSettings;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.SqlStatement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;

/** Binds and carries out one statement of a session. A statement that changes something does so wholly or not at all. */
final class Commands {
    private static final List<Field> PLAN_FIELDS = List.of(new Field("plan", DataType.VARCHAR));

    private final DatabaseInstance database;
    private final SessionCatalog catalog;
    private final Binders binders;
    private final SessionSettings settings;
    private final QueryRunner runner;
    private final SessionQueries queries;
    private final StandingWork workload;
    private final SessionSecrets secrets;
    private final PreparedStatements prepared = new PreparedStatements();
    private volatile Consumer<Statement> rights = _ -> {};

    Commands(
            DatabaseInstance database,
            SessionCatalog catalog,
            Binders binders,
            SessionSettings settings,
            QueryRunner runner,
            SessionQueries queries,
            StandingWork workload,
            SessionSecrets secrets) {
        this.database = database;
        this.secrets = secrets;
        this.queries = queries;
        this.catalog = catalog;
        this.binders = binders;
        this.settings = settings;
        this.runner = runner;
        this.workload = workload;
    }

    synchronized void restrict(Consumer<Statement> check) {
        rights = rights.andThen(check);
    }

    /** {@code source} may be asked more than once. */
    Outcome run(Function<Binder, Statement> source, Cancellation cancellation) {
        Statement.Upkeep upkeep;
        try (Reclaimer.Guard tables = runner.guardTables()) {
            SessionCatalog.View view = tables.cover(catalog::view);
            Binder binder = binders.of(view);
            Statement statement = source.apply(binder);
            rights.accept(statement);
            if (!(statement instanceof Statement.Upkeep unguarded)) {
                return QueryRunner.extend(tables, List.of(run(statement, source, view, binder, cancellation)))
                        .getFirst();
            }
            upkeep = unguarded;
        }
        return done(() -> catalog.carryOut(upkeep));
    }

    private Outcome run(
            Statement bound,
            Function<Binder, Statement> source,
            SessionCatalog.View view,
            Binder binder,
            Cancellation cancellation) {
        return switch (bound) {
            case Statement.Query(Plan plan) ->
                queries.start(List.of(_ -> plan), binder, cancellation).getFirst();
            case Statement.Explain(Plan plan, boolean analyze) ->
                lines(
                        analyze
                                ? runner.analyze(plan, cancellation)
                                : runner.explain(plan).text());
            case Statement.ExplainWorkload(boolean analyze) -> lines(workload.explain(analyze));
            case Statement.Execute execute -> {
                SqlStatement statement = binder.inZone(() -> prepared.instantiate(execute));
                yield statement.isQuery()
                        ? queries.start(List.of(Query.of(statement)), binder, cancellation)
                                .getFirst()
                        : run(next -> next.bind(statement), cancellation);
            }
            case Statement.ChangeRows insert
            when insert.layout().hasValues() && StreamViews.isStream(view.get(insert.target())) ->
                new UpdateCount(workload.streams().insert(insert.target(), insert.rows(), view, cancellation));
            case Statement.ChangeRows insert
            when view.get(insert.target()) instanceof CatalogEntry.DeclaredExternal table ->
                new UpdateCount(binder.inZone(() -> append(table, insert.rows(), cancellation)));
            case Statement.Change change -> change(change, view, source, cancellation);
            case Statement.CopyTo copy -> new UpdateCount(binder.inZone(() -> copy(copy, cancellation)));
            case Statement.DropIndex drop -> done(() -> dropIndex(drop, view, binder, cancellation));
            case Statement.CreateRecurringQuery create -> done(() -> workload.create(create));
            case Statement.DropRecurringQuery drop -> done(() -> workload.drop(drop));
            case Statement.Prepare prepare -> done(() -> prepared.prepare(prepare));
            case Statement.CreateSecret create -> done(() -> secrets.create(create));
            case Statement.DropSecret drop -> done(() -> secrets.drop(drop));
            case Statement.Deallocate(String name) -> done(() -> prepared.deallocate(name));
            case Statement.Set(String name, String value, boolean sessionOnly) ->
                done(() -> settings.set(name, value, sessionOnly));
            case Statement.SetVariable(String name, Plan value) ->
                done(() -> settings.setVariable(
                        name, value == null ? null : new DefinitionQueries(runner, cancellation).value(value)));
            case Statement.Hint _ -> UpdateCount.NONE;
            case Statement.Use use -> done(() -> catalog.use(chosenSchema(use, binder.catalog())));
            case Statement.Attach attach ->
                done(() -> database.attach(attach, runner.rights().get()));
            case Statement.Detach detach -> done(() -> catalog.detach(detach));
            case Statement.Upkeep _ -> throw new IllegalStateException("Upkeep runs outside the guard");
            case Statement.Begin(boolean readOnly) -> done(() -> catalog.begin(readOnly));
            case Statement.Commit _ -> done(() -> catalog.commit(keys(cancellation)));
            case Statement.Rollback _ -> done(catalog::rollback);
        };
    }

    private static Outcome lines(String text) {
        return new QueryOutput(PLAN_FIELDS, BufferedStream.ofLines(text));
    }

    private static Outcome done(Runnable command) {
        command.run();
        return UpdateCount.NONE;
    }

    /** Binding finds what to lock. If anything was written before the lock was free, the statement is bound again. */
    private Outcome change(
            Statement.Change first,
            SessionCatalog.View seen,
            Function<Binder, Statement> source,
            Cancellation cancellation) {
        try (var returned = new ReturnedRows(runner)) {
            OptionalLong count = catalog.write(first.target(), keys(cancellation), transaction -> {
                try (Reclaimer.Guard tables = runner.guardTables()) {
                    SessionCatalog.View view = tables.cover(catalog::view);
                    Binder binder = binders.of(view);
                    Statement current = view.hasSameEntriesAs(seen) ? first : source.apply(binder);
                    return current instanceof Statement.Change change
                                    && change.target().matches(first.target())
                                    && transaction.agreesWith(view, change.target())
                            ? OptionalLong.of(apply(change, transaction, view, binder, returned, cancellation))
                            : OptionalLong.empty();
                }
            });
            if (first instanceof Statement.Drop || first instanceof Statement.CreateStream) {
                database.storedStreams().sweep();
            }
            // Otherwise its name has come to mean a table of another schema, or another process has just changed it.
            return count.isPresent() ? returned.outcome(count.getAsLong()) : run(source, cancellation);
        }
    }

    private long apply(
            Statement.Change change,
            Transaction transaction,
            SessionCatalog.View view,
            Binder binder,
            ReturnedRows returned,
            Cancellation cancellation) {
        var tables = writer(transaction, cancellation);
        StreamCommands.requireFits(change, view);
        switch (change) {
            case Statement.CreateTable create -> {
                return tables.create(create);
            }
            case Statement.ChangeRows delete
            when StreamViews.isStream(view.get(delete.target())) -> {
                return workload.streams().delete(delete, view, tables);
            }
            case Statement.ChangeRows rows -> {
                return tables.change(rows, returned.collect(rows));
            }
            case Statement.Truncate(QualifiedName table) -> {
                return tables.truncate(table);
            }
            case Statement.Steps steps -> {
                return steps.changes().stream()
                        .mapToLong(step -> apply(step, transaction, view, binder, returned, cancellation))
                        .sum();
            }
            case Statement.AnalyzeChange(Statement.ChangeRows rows) -> returned.report(lines(tables.analyze(rows)));
            case Statement.AlterTable alter -> tables.alter(alter);
            case Statement.Rename rename -> tables.rename(rename);
            case Statement.CommentOnView comment -> tables.comment(comment);
            case Statement.CreateSequence create ->
                transaction.create(
                        create.target(),
                        Statement.Kind.SEQUENCE,
                        create.onConflict(),
                        name -> new SequenceEntry(name, create.definition(), transaction.newCounter()));
            case Statement.CreateIndex create -> tables.createIndex(create);
            case Statement.CreateSchema(QualifiedName name, Statement.OnConflict onConflict) ->
                transaction.create(name, Statement.Kind.SCHEMA, onConflict, CatalogEntry.Schema::new);
            case Statement.CreateView(QualifiedName name, Relation.View query, Statement.OnConflict onConflict) ->
                transaction.create(
                        name, Statement.Kind.VIEW, onConflict, spelled -> new CatalogEntry.View(spelled, query));
            case Statement.CreateMacro create ->
                transaction.create(
                        create.target(),
                        Statement.Kind.MACRO,
                        create.onConflict(),
                        name -> new CatalogEntry.Macro(name, create.macro()));
            case Statement.CreateType create ->
                transaction.create(
                        create.target(),
                        Statement.Kind.TYPE,
                        create.onConflict(),
                        name -> new CatalogEntry.Type(name, create.type()));
            case Statement.CreateEnum create ->
                transaction.create(
                        create.target(),
                        Statement.Kind.TYPE,
                        create.onConflict(),
                        name -> new CatalogEntry.Type(
                                name, new DefinitionQueries(runner, cancellation).enumOf(create.labels())));
            case Statement.CreateExternalTable create ->
                transaction.create(
                        create.target(),
                        Statement.Kind.TABLE,
                        create.onConflict(),
                        name -> new ExternalTables(binders.files()).define(name, create.files(), binder));
            case Statement.CreateStream create -> workload.streams().create(create, transaction, view);
            case Statement.AlterStream alter -> workload.streams().alter(alter, transaction, view);
            case Statement.CreateSummary create -> workload.streams().create(create, transaction, view);
            case Statement.Drop drop -> {
                if (drop.kind() == Statement.Kind.STREAM) {
                    workload.streams().requireNoStoredSummaries(drop.target(), view);
                }
                transaction.drop(drop);
            }
        }
        return 0;
    }

    /**
     * Adds an entry of the application's to the current schema, or to {@code main} if that is an attached one. It calls
     * {@code definition} only if the name is free.
     */
    void register(String name, Statement.Kind kind, Function<QualifiedName, CatalogEntry> definition) {
        var current = new QualifiedName(catalog.currentSchema(), name);
        register(current.isAttached() ? new QualifiedName(QualifiedName.MAIN, name) : current, kind, definition);
    }

    void register(QualifiedName target, Statement.Kind kind, Function<QualifiedName, CatalogEntry> definition) {
        catalog.write(target, keys(new Cancellation()), transaction -> transaction.register(target, kind, definition));
    }

    private TableWriter writer(Transaction transaction, Cancellation cancellation) {
        return new TableWriter(transaction, transaction.tables(), runner, keys(cancellation), cancellation);
    }

    private UniqueKeys keys(Cancellation cancellation) {
        return new UniqueKeys(binders, runner, cancellation);
    }

    private void dropIndex(
            Statement.DropIndex drop, SessionCatalog.View view, Binder binder, Cancellation cancellation) {
        String written = drop.schema();
        Optional<CatalogEntry> owner = (written == null ? binder.catalog().searchPath() : List.of(written))
                .stream()
                        .flatMap(schema -> view.of(schema).ownerOfIndex(schema, drop.name()).stream())
                        .findFirst();
        if (owner.isPresent()) {
            QualifiedName table = owner.get().name();
            UniqueKeys keys = keys(cancellation);
            catalog.write(
                    table,
                    keys,
                    transaction -> writer(transaction, cancellation).dropIndex(table, drop.name()));
        } else if (!drop.ifExists()) {
            throw new SheafException(SqlState.UNKNOWN_OBJECT, "Unknown index \"" + drop.name() + "\"");
        }
    }

    /** A catalog without {@code main} starts in its first schema. */
    private static String chosenSchema(Statement.Use use, Catalog names) {
        String catalogName = Objects.requireNonNullElse(use.catalog(), QualifiedName.catalogOf(names.currentSchema()));
        String local = Objects.requireNonNullElse(use.schema(), QualifiedName.MAIN);
        List<String> schemas = names.schemaNames(catalogName);
        return schemas.stream()
                .filter(QualifiedName.schemaIn(catalogName, local)::equalsIgnoreCase)
                .findFirst()
                .or(() -> schemas.stream().filter(_ -> use.schema() == null).findFirst())
                .orElseThrow(() -> new SheafException(
                        SqlState.UNKNOWN_SCHEMA,
                        "Unknown schema \"" + local + "\""
                                + Suggestions.hint(
                                        local,
                                        schemas.stream()
                                                .map(QualifiedName::local)
                                                .toList())));
    }

    private long append(CatalogEntry.DeclaredExternal table, Plan rows, Cancellation cancellation) {
        catalog.requireWritable(table.name());
        if (catalog.isInTransaction()) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "INSERT into an external table is not supported in a transaction, which could not take its file back");
        }
        Statement.CopyTo copy =
                new ExternalTables(binders.files()).append(Objects.requireNonNull(table.folder()), rows);
        rights.accept(copy);
        return copy(copy, cancellation);
    }

    private long copy(Statement.CopyTo copy, Cancellation cancellation) {
        Plan rows = Conversions.portable(copy.rows());
        List<Field> fields = rows.roots().getFirst().fields();
        try (MemoryReservation memory = runner.budget().reservation("COPY");
                BatchWriter writer = binders.files().create(copy.location(), fields, copy.options(), memory);
                QueryOutput output = runner.start(rows, cancellation)) {
            for (Batch batch = output.next(); batch != null; batch = output.next()) {
                writer.write(batch);
            }
            return writer.finish();
        }
    }
}
