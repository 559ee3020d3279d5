package dev.sheaf;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.database.ApiBridge;
import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.settings.SettingProperties;
import dev.sheaf.database.table.OneShotReader;
import dev.sheaf.database.table.ProvidedTable;
import dev.sheaf.database.table.TableCopy;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.extension.CustomTable;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.optimizer.ExplainedPlan;
import dev.sheaf.sql.SqlScript;
import dev.sheaf.sql.SqlStatement;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * One client of a {@link Database}, with its own settings, temporary tables and transaction. Thread-safe.
 *
 * <p>A statement that fails throws {@link dev.sheaf.error.SheafException}, and leaves the session usable. Interrupting
 * a thread that waits for a statement cancels that statement.
 */
public final class Session implements AutoCloseable {
    static {
        ApiBridge.install(new Bridge());
    }

    private final ClientContext database;

    Session(ClientContext database) {
        this.database = database;
    }

    /** Makes a table of a file or a folder, by its extensions. Each query sees the files as they are when it starts. */
    public void register(String name, Path location) {
        database.register(name, location.toAbsolutePath().toString());
    }

    /** As {@link #register(String, Path)}, for a location as SQL has it, such as {@code s3://shop/sales}. */
    public void register(String name, String location) {
        database.register(name, location);
    }

    /** Copies the records into a table in memory, with a column for each component. */
    public <R extends Record> void register(String name, Class<R> type, Iterable<? extends R> records) {
        database.registerRows(name, () -> TableCopy.ofRecords(name, type, records, database.budget()));
    }

    /** Copies batches of one schema into a table in memory. They stay the application's, to change or close at once. */
    public void register(String name, VectorSchemaRoot... batches) {
        register(name, List.of(batches), ArrowTypes.NO_DICTIONARIES);
    }

    /** As {@link #register(String, VectorSchemaRoot...)}, where columns may be dictionary-encoded. */
    public void register(String name, List<VectorSchemaRoot> batches, DictionaryProvider dictionaries) {
        database.registerRows(
                name, () -> TableCopy.ofArrow(name, batches, dictionaries, database.budget(), database::runTasks));
    }

    /**
     * Makes a table that streams from {@code reader}, and so serves one statement or one batch, however often that
     * reads it. The session closes the reader when it has been read, or with the table, unless this call fails.
     */
    public void register(String name, ArrowReader reader) {
        database.register(name, Statement.Kind.TABLE, qualified -> {
            var stream = new OneShotReader(name, reader);
            return new CatalogEntry.Provided(qualified, stream.asTable(), stream::discard);
        });
    }

    /** Makes a table that asks {@code table} for its rows in each scan. */
    public void register(String name, CustomTable table) {
        database.register(
                name,
                Statement.Kind.TABLE,
                qualified -> new CatalogEntry.Provided(qualified, ProvidedTable.of(name, table), () -> {}));
    }

    /**
     * Adds a function to the database, or replaces one that was added before. A call takes the first overload that its
     * arguments fit. The name of a built-in function is an error.
     */
    public void register(String name, UserFunction... overloads) {
        database.register(
                name, Arrays.stream(overloads).map(UserFunction::declaration).toList());
    }

    /** Makes a view of a frame, which runs as part of each query that reads it. {@code DROP VIEW} removes it. */
    public void register(String name, DataFrame frame) {
        database.registerView(name, frame.queryIn(database));
    }

    /**
     * Adds the rows of batches of one schema to a stream, all or none, and returns their number. Columns match by name, and are cast as by INSERT. The batches stay the application's. In a database folder it returns when the rows are on the disk, and concurrent calls share a commit.
     */
    public long append(String stream, VectorSchemaRoot... batches) {
        return database.workload().append(stream, List.of(batches));
    }

    /** Sets who gets the results of recurring queries, which run only once there is a listener, unless they insert. Of those it gets only the failures. */
    public void listen(RecurringListener listener) {
        database.workload()
                .recurring()
                .listen((name, time, rows) -> listener.onResult(name, time, new Result(database, rows)));
    }

    /**
     * Returns when the listener has had the result of every recurring query that is due, and those that insert have run. A thread of the session does the same by itself, so this is for an application that moves the clock. It throws what the listener throws.
     */
    public void runDueQueries() {
        database.workload().runDue();
    }

    /** The same as {@code SET name = 'value'}. */
    public void set(String name, String value) {
        database.set(name, value);
    }

    /**
     * Sets each property that names a setting, with {@code allowed_paths} and {@code lock_configuration} last. A name that
     * looks like a misspelt setting is an error, and then nothing is set. Others, such as {@code user}, are passed over.
     */
    public void configure(Properties properties) {
        SettingProperties.settingsOf(properties).forEach(this::set);
    }

    /** While this is off, the first statement after a COMMIT or a ROLLBACK begins a transaction. Turning it on commits. */
    public void setAutoCommit(boolean on) {
        if (on && !isAutoCommit()) {
            commit();
        }
        database.catalog().setAutoCommit(on);
    }

    public boolean isAutoCommit() {
        return database.catalog().isAutoCommit();
    }

    /** The same as {@code COMMIT}. If it throws, as for a {@code CONFLICT}, the transaction was rolled back. */
    public void commit() {
        database.run(new Statement.Commit());
    }

    /** The same as {@code ROLLBACK}. */
    public void rollback() {
        database.run(new Statement.Rollback());
    }

    /** While this is on, the session can change only its temporary tables. */
    public void setReadOnly(boolean on) {
        database.catalog().setReadOnly(on);
    }

    public boolean isReadOnly() {
        return database.catalog().isReadOnly();
    }

    /** The same as {@code USE schema}, except that it begins no transaction. */
    public void use(String schema) {
        use(new Statement.Use(null, schema));
    }

    /** The same as {@code USE catalog}, except that it begins no transaction. */
    public void useCatalog(String catalog) {
        use(new Statement.Use(catalog.equalsIgnoreCase(QualifiedName.CATALOG) ? QualifiedName.CATALOG : catalog, null));
    }

    private void use(Statement.Use choice) {
        boolean hadBegun = database.catalog().hasBegun();
        try {
            database.run(choice);
        } finally {
            if (!hadBegun && !isAutoCommit()) {
                rollback();
            }
        }
    }

    public String currentSchema() {
        return QualifiedName.local(database.catalog().currentSchema());
    }

    /** It is {@code sheaf}, unless {@code USE} has chosen an attached one. */
    public String currentCatalog() {
        return QualifiedName.catalogOf(database.catalog().currentSchema());
    }

    /** One query, checked now and run when it is executed. */
    public DataFrame sql(String query) {
        return new DataFrame(database, database.query(query));
    }

    /** One statement of any kind, with {@code ?} or {@code $1} where values go. Only its syntax is checked now. */
    public Prepared prepare(String sql) {
        return new Prepared(parse(sql));
    }

    /** Any statements, to run later, with parameters or with a {@link CancelToken}. Only their syntax is checked now. */
    public Script parse(String script) {
        SqlScript parsed = database.script(script);
        return new Script(database, parsed, parsed.statements());
    }

    /**
     * {@linkplain Script#update Runs} the scripts in turn, and hands {@code counts} the rows that each wrote. The first
     * failure is thrown, and the scripts before it stay done. If all are one {@code INSERT ... VALUES} into the same table,
     * they run as a single statement.
     */
    public void updateAll(List<Script> scripts, CancelToken token, LongConsumer counts) {
        updateAll(scripts, token, counts, Result::close);
    }

    /** As {@link #updateAll(List, CancelToken, LongConsumer)}. {@code returned} takes over the rows that the changes return. */
    public void updateAll(List<Script> scripts, CancelToken token, LongConsumer counts, Consumer<Result> returned) {
        List<SqlStatement> statements = scripts.stream()
                .flatMap(script -> script.statementsIn(database).stream())
                .toList();
        long[] together = scripts.size() > 1 && scripts.stream().allMatch(script -> script.statementCount() == 1)
                ? database.tryInsertTogether(
                        statements, token.cancellation(), rows -> returned.accept(new Result(database, rows)))
                : null;
        if (together != null) {
            Arrays.stream(together).forEach(counts);
        } else {
            scripts.forEach(script -> counts.accept(script.update(token, returned)));
        }
    }

    /** A PromQL query at one time, over the tables that are metrics. Its columns are the labels, {@code ts} and {@code value}. */
    public DataFrame promql(String query, Instant time) {
        return prepare("SELECT * FROM promql(?, ?)").query(query, time);
    }

    /** A PromQL query at each {@code step} from {@code start} to {@code end}. See {@link #promql(String, Instant)}. */
    public DataFrame promql(String query, Instant start, Instant end, Duration step) {
        return prepare("SELECT * FROM promql(?, ?, ?, ?)").query(query, start, end, step);
    }

    /** All of a table or a view. */
    public DataFrame table(String name) {
        return new DataFrame(database, Query.table(name)).alias(name);
    }

    /**
     * Runs a script, and gives one result for each of its statements. Consecutive queries run as one batch.
     *
     * <p>Every statement has finished when this returns, except for the queries at the end of the script: those stream,
     * and each fails alone. The rows of earlier queries wait in memory, and any earlier failure stops the script and
     * is thrown here. A script that does not end in a query needs no closing.
     */
    public Results execute(String script) {
        return execute(script, new Cancellation());
    }

    /** As {@link #execute(String)}, but whatever is still running or streaming after {@code timeout} fails. */
    public Results execute(String script, Duration timeout) {
        return execute(script, new Cancellation(timeout));
    }

    private Results execute(String script, Cancellation cancellation) {
        return new Results(database, database.execute(script, cancellation));
    }

    /**
     * Runs a script, and hands each result in turn to {@code consumer}, which must not keep it. All rows stream. The
     * first failure stops the script.
     */
    public void stream(String script, Consumer<Result> consumer) {
        database.stream(script, new Cancellation(), outcome -> consumer.accept(new Result(database, outcome)));
    }

    /** Starts the frames as one batch, which is planned as a whole. Each fails alone, when its result is read. */
    public Results executeAll(DataFrame... frames) {
        return executeAll(List.of(frames));
    }

    /** See {@link #executeAll(DataFrame...)}. */
    public Results executeAll(List<DataFrame> frames) {
        return executeAll(frames, new Cancellation());
    }

    /** As {@link #executeAll(List)}, but a result that has not been read to its end after {@code timeout} fails. */
    public Results executeAll(List<DataFrame> frames, Duration timeout) {
        return executeAll(frames, new Cancellation(timeout));
    }

    private Results executeAll(List<DataFrame> frames, Cancellation cancellation) {
        return new Results(database, database.start(queries(frames), cancellation));
    }

    /** The plan of the frames as one batch: what they share, and its cost against that of separate plans. */
    public String explainAll(List<DataFrame> frames, ExplainMode mode) {
        return explain(queries(frames), mode);
    }

    /**
     * The plan of each run of consecutive queries in a script, with an empty line between two plans. Statements that
     * are not queries run as usual, since the queries may depend on them. The first failure stops the script.
     */
    public String explainAll(String script, ExplainMode mode) {
        return String.join("\n", database.mapBatches(script, queries -> explain(queries, mode)));
    }

    private String explain(List<Query> queries, ExplainMode mode) {
        if (queries.isEmpty()) {
            return "";
        }
        return switch (mode) {
            case TEXT -> database.explain(queries, ExplainedPlan::text);
            case MERMAID -> database.explain(queries, ExplainedPlan::mermaid);
            case ANALYZE -> database.analyze(queries);
        };
    }

    ClientContext database() {
        return database;
    }

    DataFrame frame(Query query) {
        return new DataFrame(database, query);
    }

    private List<Query> queries(List<DataFrame> frames) {
        return frames.stream().<Query>map(frame -> frame.queryIn(database)).toList();
    }

    /** A rough figure from 0 to 1 of how far the running queries are, or empty if there are none. */
    public OptionalDouble progress() {
        return database.progress();
    }

    /** Whether it or its database was closed. */
    public boolean isClosed() {
        return database.isClosed();
    }

    /** Cancels what it runs, closes its results, rolls back, and drops its temporary tables. A private database closes too. */
    @Override
    public void close() {
        database.close();
    }
}
