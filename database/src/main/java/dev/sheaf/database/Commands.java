package dev.sheaf.database;

import static java.util.stream.Collectors.joining;

import dev.sheaf.database.catalog.CatalogEntry;
import dev.sheaf.database.catalog.SessionCatalog;
import dev.sheaf.database.catalog.SqlText;
import dev.sheaf.database.result.BufferedStream;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.UpdateCount;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.Binder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** Carries out one bound statement. A statement that changes something does so wholly or not at all. */
final class Commands {
    private static final List<Field> PLAN_FIELDS = List.of(new Field("plan", DataType.VARCHAR));

    private final SessionCatalog catalog;
    private final QueryRunner runner;
    private final Workload workload;
    private final PreparedStatements prepared = new PreparedStatements();

    Commands(SessionCatalog catalog, QueryRunner runner, Workload workload) {
        this.workload = workload;
        this.catalog = catalog;
        this.runner = runner;
    }

    Outcome run(Statement statement, Binder binder, Cancellation cancellation) {
        var tables = new TableWriter(catalog, runner, cancellation);
        return switch (statement) {
            case Statement.Query(Plan plan) -> runner.start(plan, cancellation);
            case Statement.Explain(Plan plan, boolean analyze) -> {
                String text = analyze ? runner.analyze(plan, cancellation) : runner.explain(plan);
                yield new QueryOutput(PLAN_FIELDS, BufferedStream.ofLines(text));
            }
            case Statement.CreateTable create -> new UpdateCount(tables.create(create));
            case Statement.CreateExternalTable create -> {
                catalog.create(
                        create.name(),
                        create.onConflict(),
                        Statement.Kind.TABLE,
                        cancellation,
                        () -> external(create, binder));
                yield UpdateCount.NONE;
            }
            case Statement.CreateView(String name, Relation.View view, Statement.OnConflict onConflict) -> {
                catalog.create(
                        name, onConflict, Statement.Kind.VIEW, cancellation, () -> new CatalogEntry.View(name, view));
                yield UpdateCount.NONE;
            }
            case Statement.Prepare prepare -> {
                prepared.prepare(prepare);
                yield UpdateCount.NONE;
            }
            case Statement.Execute execute -> run(binder.bind(prepared.instantiate(execute)), binder, cancellation);
            case Statement.Deallocate(String name) -> {
                prepared.deallocate(name);
                yield UpdateCount.NONE;
            }
            case Statement.Drop drop -> {
                catalog.drop(drop, cancellation);
                yield UpdateCount.NONE;
            }
            case Statement.Insert(String table, Plan rows) ->
                new UpdateCount(catalog.stream(table)
                        .map(stream -> workload.insert(stream, rows, cancellation))
                        .orElseGet(() -> tables.insert(table, rows)));
            case Statement.CreateStream create -> {
                workload.create(create, cancellation);
                yield UpdateCount.NONE;
            }
            case Statement.CreateSummary create -> {
                workload.create(create, cancellation);
                yield UpdateCount.NONE;
            }
            case Statement.CreateRecurringQuery create -> {
                workload.recurring().create(create);
                yield UpdateCount.NONE;
            }
            case Statement.DropRecurringQuery drop -> {
                workload.recurring().drop(drop);
                yield UpdateCount.NONE;
            }
            case Statement.ExplainWorkload(boolean analyze) ->
                new QueryOutput(PLAN_FIELDS, BufferedStream.ofLines(workload.explain(analyze)));
            case Statement.Delete delete -> new UpdateCount(tables.delete(delete));
            case Statement.Update update -> new UpdateCount(tables.update(update));
            case Statement.CreateIndex create -> new UpdateCount(tables.createIndex(create));
            case Statement.DropIndex drop -> {
                catalog.dropIndex(drop, cancellation);
                yield UpdateCount.NONE;
            }
            case Statement.CopyTo copy -> new UpdateCount(copy(copy, cancellation));
            case Statement.Set set -> {
                runner.set(set.name(), set.value());
                catalog.formats().fitCachesTo(runner.budget().limit());
                yield UpdateCount.NONE;
            }
        };
    }

    /** Opens the files once, so that a bad location or column fails the CREATE and not some later query. */
    private CatalogEntry external(Statement.CreateExternalTable create, Binder binder) {
        if (create.fields().isEmpty()) {
            catalog.formats().open(List.of(create.location()), create.format(), ReadOptions.NONE);
            return new CatalogEntry.External(create.name(), create.location(), create.format());
        }
        String files = SqlText.string(create.location());
        String format = create.format();
        if (format != null) {
            files = "read_" + catalog.formats().named(format).names().getFirst() + "(" + files + ")";
        }
        String casts = create.fields().stream()
                .map(field -> "CAST(" + SqlText.name(field.name()) + " AS " + field.type() + ")")
                .collect(joining(", ", "SELECT ", " FROM " + files));
        Query.parse(casts).bind(binder);
        List<String> names = create.fields().stream().map(Field::name).toList();
        return new CatalogEntry.DeclaredExternal(create.name(), new Relation.View(casts, names));
    }

    private long copy(Statement.CopyTo copy, Cancellation cancellation) {
        List<Field> fields = copy.rows().roots().getFirst().fields();
        try (MemoryReservation memory = runner.budget().reservation("COPY");
                BatchWriter writer = catalog.formats().create(path(copy.location()), fields, copy.options(), memory);
                QueryOutput output = runner.start(copy.rows(), cancellation)) {
            for (Batch batch = output.next(); batch != null; batch = output.next()) {
                writer.write(batch);
            }
            return writer.finish();
        }
    }

    private static Path path(String location) {
        try {
            return Path.of(location);
        } catch (InvalidPathException e) {
            throw new SheafException(ErrorKind.FILE, "Cannot write " + location + ": " + e.getReason(), e);
        }
    }
}
