package dev.sheaf.database;

import dev.sheaf.database.arrow.ArrowMemory;
import dev.sheaf.database.catalog.CatalogEntry;
import dev.sheaf.database.catalog.SessionCatalog;
import dev.sheaf.database.function.Declaration;
import dev.sheaf.database.function.SessionFunctions;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.UpdateCount;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.datasource.FileFormats;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryCeiling;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.logical.statement.Statement.OnConflict;
import dev.sheaf.physical.runtime.PhysicalPlan;
import dev.sheaf.physical.spill.SpillSpace;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.Recipe;
import dev.sheaf.sql.SqlScript;
import dev.sheaf.sql.SqlStatement;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One session, as the Java API and the JDBC driver both use it. Thread-safe.
 *
 * <p>A script runs in steps. A step is one statement that is not a query, or a run of consecutive queries, which start
 * together as one batch. A step is bound only when the one before it has finished, so
 * {@code CREATE TABLE t ...; SELECT ... FROM t; SELECT ...; DROP TABLE t} is three steps.
 */
public final class ClientContext implements AutoCloseable {
    private final QueryRunner runner;
    private final SessionCatalog catalog;
    private final SessionFunctions functions = new SessionFunctions();
    private final InstantSource clock;
    private final Workload workload;
    private final Commands commands;
    private @Nullable ArrowMemory arrowMemory;

    public ClientContext() {
        this(InstantSource.system());
    }

    /** {@code clock} gives {@code now()}, and says when recurring queries are due. */
    public ClientContext(InstantSource clock) {
        this(clock, MemoryCeiling.JVM.newBudget());
    }

    public ClientContext(InstantSource clock, MemoryBudget budget) {
        this.clock = clock;
        this.runner = new QueryRunner(budget);
        this.catalog = new SessionCatalog(new FileFormats(() -> runner.setting(Setting.ALLOWED_PATHS), budget));
        this.workload = new Workload(catalog, runner, functions, clock);
        this.commands = new Commands(catalog, runner, workload);
    }

    public Workload workload() {
        runner.checkOpen();
        return workload;
    }

    /**
     * Runs a script, and returns an outcome for each statement. Queries in the last step stream and fail alone; earlier
     * ones are read into memory, and a failure among them or of any other statement stops the script and is thrown.
     */
    public List<Outcome> execute(String script, Cancellation cancellation) {
        return execute(parse(script, cancellation), cancellation);
    }

    /** See {@link #execute(String, Cancellation)}. */
    public List<Outcome> execute(List<SqlStatement> script, Cancellation cancellation) {
        List<List<SqlStatement>> steps = steps(script);
        var outcomes = new ArrayList<Outcome>();
        try {
            for (int step = 0; step < steps.size(); step++) {
                int first = outcomes.size();
                outcomes.addAll(run(steps.get(step), cancellation));
                if (step < steps.size() - 1) {
                    outcomes.subList(first, outcomes.size())
                            .replaceAll(outcome -> outcome instanceof QueryOutput rows ? runner.buffer(rows) : outcome);
                }
            }
            return outcomes;
        } catch (RuntimeException e) {
            outcomes.forEach(Outcome::close);
            throw e;
        }
    }

    /** Runs a script, and lends each outcome in turn to {@code consumer}. The first failure stops it. */
    public void stream(String script, Cancellation cancellation, Consumer<Outcome> consumer) {
        for (List<SqlStatement> step : steps(parse(script, cancellation))) {
            List<? extends Outcome> outcomes = run(step, cancellation);
            try {
                for (Outcome outcome : outcomes) {
                    if (outcome instanceof QueryOutput rows) {
                        // A query that fails at once stops the script, even if the consumer ignores its rows.
                        rows.peek();
                    }
                    consumer.accept(outcome);
                    outcome.close();
                }
            } finally {
                outcomes.forEach(Outcome::close);
            }
        }
    }

    /**
     * Runs statements that are all {@code INSERT ... VALUES} into one table as one, and gives the row count of each. If
     * they are anything else, or if one fails, it changes nothing and gives null.
     */
    public long @Nullable [] tryInsertTogether(List<SqlStatement> statements, Cancellation cancellation) {
        try {
            Binder binder = binder();
            InsertBatch batch = runner.guard(cancellation, () -> InsertBatch.of(statements, binder));
            if (batch == null) {
                return null;
            }
            runner.guard(cancellation, () -> commands.run(batch.insert(), binder, cancellation))
                    .close();
            return batch.rowCounts().stream().mapToLong(Integer::longValue).toArray();
        } catch (SheafException _) {
            return null;
        }
    }

    private List<SqlStatement> parse(String script, Cancellation cancellation) {
        return runner.guard(cancellation, () -> SqlScript.parse(script));
    }

    private static List<List<SqlStatement>> steps(List<SqlStatement> script) {
        var steps = new ArrayList<List<SqlStatement>>();
        for (SqlStatement statement : script) {
            if (steps.isEmpty()
                    || !statement.isQuery()
                    || !steps.getLast().getFirst().isQuery()) {
                steps.add(new ArrayList<>());
            }
            steps.getLast().add(statement);
        }
        return steps;
    }

    private List<? extends Outcome> run(List<SqlStatement> step, Cancellation cancellation) {
        SqlStatement first = step.getFirst();
        if (first.isQuery()) {
            return start(step.stream().map(Query::of).toList(), cancellation);
        }
        cancellation.check();
        Binder binder = binder();
        return List.of(runner.guard(cancellation, () -> commands.run(binder.bind(first), binder, cancellation)));
    }

    /** Starts queries as one batch. One that cannot start gives an output that throws when it is read. */
    public List<QueryOutput> start(List<Query> queries, Cancellation cancellation) {
        return runner.startAll(queries, binder(), cancellation);
    }

    public List<Field> describe(Query query) {
        return bind(binder -> query.bind(binder).roots().getFirst().fields());
    }

    /** Binds something against the tables as they are now. */
    public <T> T bind(Function<Binder, T> binding) {
        return runner.guard(new Cancellation(), () -> binding.apply(binder()));
    }

    /** Writes a query's rows as COPY does, and returns their number. */
    public long copy(Query query, Path location, Map<String, String> options) {
        var folded = new TreeMap<String, String>();
        options.forEach((name, value) -> {
            if (folded.put(name.toLowerCase(Locale.ROOT), value) != null) {
                throw new SheafException(ErrorKind.INVALID, "The option \"" + name + "\" is given twice");
            }
        });
        return bind(binder -> {
            Plan rows = query.bind(binder);
            Relations.requireDistinct(rows.roots().getFirst().names());
            var copy = new Statement.CopyTo(rows, location.toAbsolutePath().toString(), folded);
            return ((UpdateCount) commands.run(copy, binder, new Cancellation())).rows();
        });
    }

    /** Draws the plan of the queries as one batch. */
    public String explain(List<Query> queries, Function<PhysicalPlan, String> drawing) {
        return runner.guard(new Cancellation(), () -> drawing.apply(runner.plan(bindTogether(queries))));
    }

    /** Runs the queries as one batch, discards their rows, and describes what the operators did. */
    public String analyze(List<Query> queries) {
        return runner.guard(new Cancellation(), () -> runner.analyze(bindTogether(queries), new Cancellation()));
    }

    private Plan bindTogether(List<Query> queries) {
        Binder binder = binder();
        return Plan.batch(queries.stream().map(query -> query.bind(binder)).toList());
    }

    /** Runs a script, except that each batch of queries goes to {@code mapper} instead. */
    public List<String> mapBatches(String script, Function<List<Query>, String> mapper) {
        var mapped = new ArrayList<String>();
        for (List<SqlStatement> step : steps(parse(script, new Cancellation()))) {
            if (step.getFirst().isQuery()) {
                mapped.add(mapper.apply(step.stream().map(Query::of).toList()));
            } else {
                run(step, new Cancellation()).forEach(Outcome::close);
            }
        }
        return mapped;
    }

    public void register(String name, Path location) {
        String absolute = location.toAbsolutePath().toString();
        run(new Statement.CreateExternalTable(name, List.of(), null, absolute, OnConflict.FAIL));
    }

    /** Calls {@code definition} only if the name is free. */
    public void register(String name, Supplier<CatalogEntry> definition) {
        runner.guard(
                new Cancellation(),
                () -> catalog.create(name, OnConflict.FAIL, Statement.Kind.TABLE, new Cancellation(), () -> {
                    runner.checkOpen();
                    return definition.get();
                }));
    }

    public void register(String name, List<Declaration> overloads) {
        runner.checkOpen();
        functions.register(name, overloads, catalog.snapshot());
    }

    /** Makes a view. It is bound once now, so that one that cannot run alone fails here. */
    public void registerView(String name, Recipe view) {
        Relations.requireDistinct(
                bind(binder -> binder.build(view).build().roots().getFirst().names()));
        catalog.create(
                name,
                OnConflict.FAIL,
                Statement.Kind.VIEW,
                new Cancellation(),
                () -> new CatalogEntry.View(name, view));
    }

    public void set(String name, String value) {
        run(new Statement.Set(name, value));
    }

    private void run(Statement statement) {
        runner.guard(new Cancellation(), () -> commands.run(statement, binder(), new Cancellation()))
                .close();
    }

    /** Plans later statements without these optional rules of the optimizer. For tests, and so not a setting. */
    public void skipRules(Set<String> rules) {
        runner.skipRules(rules);
    }

    public FunctionRegistry functions() {
        return functions.snapshot();
    }

    public List<String> tableFunctionNames() {
        return catalog.snapshot().tableFunctionNames();
    }

    public List<CatalogEntry> catalogEntries() {
        return catalog.entries();
    }

    public OptionalDouble progress() {
        return runner.progress();
    }

    public MemoryBudget budget() {
        return runner.budget();
    }

    public SpillSpace disk() {
        return runner.disk();
    }

    /** Made on first use, because starting Arrow takes longer than many queries do. */
    public synchronized ArrowMemory arrowMemory() {
        runner.checkOpen();
        if (arrowMemory == null) {
            arrowMemory = new ArrowMemory(budget().reservation("Arrow results"));
        }
        return arrowMemory;
    }

    /** Everything bound by one binder sees the same tables and the same {@code now()}. */
    private Binder binder() {
        runner.checkOpen();
        return new Binder(catalog.snapshot(), functions(), clock.instant());
    }

    @Override
    public void close() {
        // Outside the monitor, because this waits for a listener that may want it.
        workload.recurring().close();
        release();
    }

    private synchronized void release() {
        runner.close();
        catalog.formats().fitCachesTo(0);
        try {
            catalog.close();
        } finally {
            if (arrowMemory != null) {
                arrowMemory.close();
            }
        }
    }
}
