package dev.sheaf;

import dev.sheaf.engine.Database;
import dev.sheaf.engine.Query;
import dev.sheaf.engine.result.Cancellation;
import dev.sheaf.physical.runtime.PhysicalPlan;
import java.time.Duration;
import java.util.List;

/** A query that has not run. Immutable. Each execution sees the tables and settings as they are at that moment. */
public final class DataFrame {
    private final Database database;
    private final Query query;
    private final List<Column> columns;

    DataFrame(Database database, Query query) {
        this.database = database;
        this.query = query;
        this.columns = Column.of(database.describe(query));
    }

    /** The columns of the result, given the tables as they were when this frame was made. */
    public List<Column> columns() {
        return columns;
    }

    /** Starts the query and returns at once. A failure is thrown when the result is read. */
    public Result execute() {
        return execute(new Cancellation());
    }

    /** As {@link #execute()}, but the result fails if it has not been read to its end after {@code timeout}. */
    public Result execute(Duration timeout) {
        return execute(new Cancellation(timeout));
    }

    private Result execute(Cancellation cancellation) {
        return new Result(database, database.start(List.of(query), cancellation).getFirst());
    }

    /** The plan that would run, as text for people. Its layout may change between releases. */
    public String explain() {
        return database.explain(List.of(query), PhysicalPlan::explain);
    }

    /** Runs the query, discards its rows, and gives the plan with what each operator did. */
    public String explainAnalyze() {
        return database.analyze(List.of(query));
    }

    Query queryIn(Database expected) {
        if (database != expected) {
            throw new IllegalArgumentException("The frame belongs to another session");
        }
        return query;
    }
}
