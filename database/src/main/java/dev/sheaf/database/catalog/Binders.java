package dev.sheaf.database.catalog;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.catalog.Snapshot;
import dev.sheaf.database.function.UserFunctions;
import dev.sheaf.database.settings.SessionSettings;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.datasource.FileFormats;
import dev.sheaf.datasource.format.Guess;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.plan.PlanRunner;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.bind.Moment;
import dev.sheaf.streams.LiveStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Makes a session's binders. Everything bound by one sees the same tables, functions and {@code now()}. */
public record Binders(
        FileFormats files,
        UserFunctions functions,
        SessionSequences sequences,
        Map<String, TableFunction> systemFunctions,
        SessionSettings settings,
        PlanRunner runner,
        StreamFinder storedStreams) {
    public Binder of(SessionCatalog.View view) {
        return binder(view, true).withRunner(runner);
    }

    /** What runs a stream of {@code view}, if the session may use it. */
    public LiveStream stream(SessionCatalog.View view, CatalogEntry stream) {
        return new StreamViews(view, storedStreams, true, files.allowedPaths()).live(stream);
    }

    /** For a query that may run on guessed types. */
    public Binders guessing(Guess guess) {
        return new Binders(
                files.guessing(guess), functions, sequences, systemFunctions, settings, runner, storedStreams);
    }

    /** For a summary's query: each stream stands for its columns alone, and no summary can be read. */
    public Binder ofDefinitions(SessionCatalog.View view) {
        return binder(view, false);
    }

    /** For a query that the engine asks itself, of tables in {@code main}. */
    public Binder over(List<? extends CatalogEntry> tables) {
        return of(new SessionCatalog.View(
                Map.of(QualifiedName.CATALOG, Snapshot.of(tables)),
                Snapshot.EMPTY,
                QualifiedName.MAIN,
                Instant.EPOCH,
                Instant.EPOCH));
    }

    private Binder binder(SessionCatalog.View view, boolean withStreamRows) {
        FunctionRegistry registry = functions.snapshot();
        var catalog = new StatementCatalog(
                view,
                files,
                settings,
                registry,
                sequences,
                new StreamViews(view, storedStreams, withStreamRows, files.allowedPaths()),
                systemFunctions,
                new StatementDefinitions(view, settings.variables()),
                (names, table) -> new Binder(names, registry, view.now())
                        .withRunner(runner)
                        .table(table)
                        .roots()
                        .getFirst()
                        .fields());
        return new Binder(catalog, registry, new Moment(view.began(), view.now(), settings.get(Setting.TIME_ZONE)));
    }
}
