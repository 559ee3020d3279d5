package dev.sheaf.database;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.MemoryEntry;
import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.database.admission.QueryLog;
import dev.sheaf.database.admission.QueryTotals;
import dev.sheaf.database.arrow.ArrowMemory;
import dev.sheaf.database.catalog.Binders;
import dev.sheaf.database.catalog.ExternalTables;
import dev.sheaf.database.catalog.SessionSequences;
import dev.sheaf.database.function.Declaration;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.UpdateCount;
import dev.sheaf.database.settings.SessionSettings;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.datasource.format.Guess;
import dev.sheaf.datasource.memory.MemoryTable;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.catalog.ExternalFiles;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.optimizer.ExplainedPlan;
import dev.sheaf.physical.spill.SpillSpace;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.InsertBatch;
import dev.sheaf.sql.Recipe;
import dev.sheaf.sql.SqlScript;
import dev.sheaf.sql.SqlStatement;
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
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One session, as the Java API uses it. Thread-safe.
 *
 * <p>A script runs in steps. A step is one statement that is not a query, or a run of consecutive queries, which start
 * together as one batch. A step is bound only when the one before it has finished, so
 * {@code CREATE TABLE t ...; SELECT ... FROM t; SELECT ...; DROP TABLE t} is three steps.
 */
public final class ClientContext implements AutoCloseable {
    private final DatabaseInstance database;
    private final boolean isPrivate;
    private final SessionCatalog catalog;
    private final Binders binders;
    private final QueryRunner runner;
    private final SessionQueries queries;
    private final StandingWork workload;
    private final Commands commands;
    private volatile boolean isStopped;
    private @Nullable ArrowMemory arrowMemory;

    /** The one session of a private database, which closes with it. */
    public ClientContext() {
        this(InstantSource.system());
    }

    /** See {@link #ClientContext()}. */
    public ClientContext(InstantSource clock) {
        this(new DatabaseInstance(clock), true);
    }

    /** See {@link #ClientContext()}. */
    public ClientContext(InstantSource clock, MemoryBudget budget) {
        this(new DatabaseInstance(clock, budget), true);
    }

    ClientContext(DatabaseInstance database, boolean isPrivate) {
        var settings = new SessionSettings(database.settings());
        this.database = database;
        this.isPrivate = isPrivate;
        this.runner = new QueryRunner(database.resources(), settings);
        this.catalog = new SessionCatalog(
                database.catalogs(),
                runner.rights(),
                MemoryEntry.factory(database.resources().budget()),
                database.clock());
        this.queries = new SessionQueries(database, database.newSessionId(), runner);
        var secrets = new SessionSecrets(database.formats().stores(), settings);
        this.binders = new Binders(
                database.formats().confinedTo(runner.rights(), secrets::own),
                database.functions(),
                new SessionSequences(catalog::requireWritable),
                Map.of(
                        QueryLog.FUNCTION,
                        queries.logFunction(),
                        SessionSecrets.FUNCTION,
                        secrets.listing(),
                        "duckdb_secrets",
                        secrets.listing()),
                settings,
                runner::rows,
                database.storedStreams());
        this.workload = new StandingWork(database, catalog, binders, runner);
        this.commands = new Commands(database, catalog, binders, settings, runner, queries, workload, secrets);
        database.add(this);
    }

    /** Its transaction and its current schema. */
    public SessionCatalog catalog() {
        runner.checkOpen();
        return catalog;
    }

    /** See {@link dev.sheaf.datasource.FileFormats#readInPlaceOf}. */
    public void readInPlaceOf(UnaryOperator<String> mapping) {
        binders.files().readInPlaceOf(mapping);
    }

    /**
     * From now on, {@code check} may refuse each statement but a query by throwing, once it is bound and before it runs. It
     * sees an INSERT into an external table also as the COPY that it is. This cannot be undone.
     */
    public void restrict(Consumer<Statement> check) {
        commands.restrict(check);
    }

    public <T> T setting(Setting<T> setting) {
        return runner.setting(setting);
    }

    public StandingWork workload() {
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
     * they are anything else, or if one fails, it changes nothing and gives null. {@code returned} takes over any rows that they return.
     */
    public long @Nullable [] tryInsertTogether(
            List<SqlStatement> statements, Cancellation cancellation, Consumer<QueryOutput> returned) {
        try {
            var rowCounts = new ArrayList<Integer>();
            Function<Binder, Statement> insert = binder -> {
                InsertBatch batch = InsertBatch.of(statements, binder);
                rowCounts.clear();
                rowCounts.addAll(batch.rowCounts());
                return batch.insert();
            };
            if (run(insert, cancellation) instanceof QueryOutput rows) {
                returned.accept(rows);
            }
            return rowCounts.stream().mapToLong(Integer::longValue).toArray();
        } catch (SheafException _) {
            return null;
        }
    }

    private List<SqlStatement> parse(String script, Cancellation cancellation) {
        return runner.guard(cancellation, () -> database.scripts().parse(script))
                .statements();
    }

    public SqlScript script(String sql) {
        return runner.guard(new Cancellation(), () -> database.scripts().parse(sql));
    }

    public boolean isClosed() {
        return isStopped;
    }

    /** Text that is one query. */
    public Query query(String sql) {
        return Query.only(parse(sql, new Cancellation()));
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
        return List.of(run(binder -> binder.bind(first), cancellation));
    }

    private Outcome run(Function<Binder, Statement> statement, Cancellation cancellation) {
        runner.checkOpen();
        return runner.guard(cancellation, () -> commands.run(statement, cancellation));
    }

    /** Starts queries as one batch. One that cannot start gives an output that throws when it is read. */
    public List<QueryOutput> start(List<Query> batch, Cancellation cancellation) {
        try (Reclaimer.Guard tables = runner.guardTables()) {
            runner.checkOpen();
            SessionCatalog.View view = tables.cover(catalog::view);
            return QueryRunner.extend(
                    tables,
                    batch.size() == 1
                            ? List.of(GuessingQuery.start(batch.getFirst(), binders, view, queries, cancellation))
                            : queries.start(batch, binders.of(view), cancellation));
        }
    }

    public List<Field> describe(Query query) {
        return bind(binder -> query.bind(binder).roots().getFirst().fields());
    }

    /** Binds something against the tables as they are now. */
    public <T> T bind(Function<Binder, T> binding) {
        return bind(this::binder, binding);
    }

    /** The same, with leave to guess the types of a large file of text. The outcome is for checking, and must not be run. */
    public <T> T bind(Guess guess, Function<Binder, T> binding) {
        runner.checkOpen();
        return bind(() -> binders.guessing(guess).of(catalog.view()), binding);
    }

    private <T> T bind(Supplier<Binder> binder, Function<Binder, T> binding) {
        try (Reclaimer.Guard tables = runner.guardTables()) {
            return runner.guard(new Cancellation(), () -> binding.apply(tables.cover(binder)));
        }
    }

    /** Writes a query's rows as COPY does, and returns their number. */
    public long copy(Query query, String location, Map<String, String> options) {
        var folded = new TreeMap<String, String>();
        options.forEach((name, value) -> {
            if (folded.put(name.toLowerCase(Locale.ROOT), value) != null) {
                throw new SheafException(ErrorKind.INVALID, "The option \"" + name + "\" is given twice");
            }
        });
        Function<Binder, Statement> copy = binder -> {
            Plan rows = query.bind(binder);
            Relations.requireDistinct(rows.roots().getFirst().names());
            return new Statement.CopyTo(rows, location, folded);
        };
        return ((UpdateCount) run(copy, new Cancellation())).rows();
    }

    /** Draws the plan of the queries as one batch. */
    public String explain(List<Query> queries, Function<ExplainedPlan, String> drawing) {
        return bind(binder -> drawing.apply(runner.explain(bindTogether(queries, binder))));
    }

    /** Runs the queries as one batch, discards their rows, and describes what the operators did. */
    public String analyze(List<Query> queries) {
        try (Reclaimer.Guard tables = runner.guardTables()) {
            return runner.guard(
                    new Cancellation(),
                    () -> runner.analyze(bindTogether(queries, tables.cover(this::binder)), new Cancellation()));
        }
    }

    private static Plan bindTogether(List<Query> queries, Binder binder) {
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

    public void register(String name, String location) {
        ExternalFiles files = ExternalFiles.at(location, null);
        register(
                name,
                Statement.Kind.TABLE,
                qualified -> new ExternalTables(binders.files()).define(qualified, files, binder()));
    }

    /** Makes a table in memory, and takes over the hold of its rows. It calls {@code rows} only if the name is free. */
    public void registerRows(String name, Supplier<MemoryTable> rows) {
        register(name, Statement.Kind.TABLE, qualified -> MemoryEntry.of(qualified, rows.get()));
    }

    /** As {@link #registerRows}, in the schema {@code temp}. */
    public void registerTemporaryRows(String name, Supplier<MemoryTable> rows) {
        runner.guard(new Cancellation(), () -> {
            commands.register(
                    new QualifiedName(QualifiedName.TEMP, name),
                    Statement.Kind.TABLE,
                    qualified -> MemoryEntry.of(qualified, rows.get()));
            return null;
        });
    }

    /** Runs numbered tasks on the workers, and waits for them. */
    public void runTasks(int count, IntConsumer task) {
        runner.runTasks(count, task);
    }

    /** Calls {@code definition} only if the name is free. */
    public void register(String name, Statement.Kind kind, Function<QualifiedName, CatalogEntry> definition) {
        runner.checkOpen();
        runner.guard(new Cancellation(), () -> {
            commands.register(name, kind, definition);
            return null;
        });
    }

    public void register(String name, List<Declaration> overloads) {
        database.functions().register(name, overloads, binder().catalog());
    }

    /** Makes a view. It is bound once now, so that one that cannot run alone fails here. */
    public void registerView(String name, Recipe view) {
        Relations.requireDistinct(
                bind(binder -> binder.build(view).build().roots().getFirst().names()));
        register(name, Statement.Kind.VIEW, qualified -> new CatalogEntry.View(qualified, view));
    }

    public void set(String name, String value) {
        run(new Statement.Set(name, value, false));
    }

    /** Carries out a statement that holds no query. */
    public void run(Statement statement) {
        run(_ -> statement, new Cancellation()).close();
    }

    /** Plans later statements without these optional rules of the optimizer. For tests, and so not a setting. */
    public void skipRules(Set<String> rules) {
        runner.skipRules(rules);
    }

    public OptionalDouble progress() {
        return runner.progress();
    }

    /** Those of its whole database. */
    public QueryTotals totals() {
        return database.log().totals();
    }

    public MemoryBudget budget() {
        return runner.budget();
    }

    public SpillSpace disk() {
        return database.resources().disk();
    }

    /** Made on first use, because starting Arrow takes longer than many queries do. */
    public synchronized ArrowMemory arrowMemory() {
        runner.checkOpen();
        if (arrowMemory == null) {
            arrowMemory = new ArrowMemory(budget().reservation("Arrow results"));
        }
        return arrowMemory;
    }

    private Binder binder() {
        runner.checkOpen();
        return binders.of(catalog.view());
    }

    @Override
    public void close() {
        if (isPrivate) {
            database.close();
        } else {
            stop();
            release();
        }
    }

    /** Stops whatever it runs, and refuses further statements. */
    void stop() {
        isStopped = true;
        // Outside the monitor, because this waits for a listener that may want it.
        workload.recurring().close();
        runner.close();
    }

    /** Rolls back, and frees what the session has to itself. */
    synchronized void release() {
        database.remove(this);
        try (ArrowMemory _ = arrowMemory) {
            catalog.close();
        }
    }
}
