package dev.sheaf;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.sql.SqlScript;
import dev.sheaf.sql.SqlStatement;
import dev.sheaf.sql.SqlTemplate;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Any number of parsed statements, with or without values for their parameters. Each {@code ?} is the next parameter of the
 * whole script. Immutable, and needs no closing.
 */
public final class Script {
    private final ClientContext database;
    private final SqlScript parsed;
    private final List<SqlStatement> statements;

    /** Found on first use, since it takes a walk over the text that most scripts do not need. */
    private volatile @Nullable SqlTemplate template;

    Script(ClientContext database, SqlScript parsed, List<SqlStatement> statements) {
        this.database = database;
        this.parsed = parsed;
        this.statements = statements;
    }

    private SqlTemplate template() {
        SqlTemplate found = template;
        if (found == null) {
            found = parsed.template();
            template = found;
        }
        return found;
    }

    public int statementCount() {
        return statements.size();
    }

    public int parameterCount() {
        return template().parameterCount();
    }

    /** The script with these values, each of which is a {@link Value} or what {@link Value#of} takes. */
    public Script with(@Nullable Object... values) {
        var scalars = Arrays.stream(values).map(value -> Value.of(value).scalar());
        return new Script(database, parsed, template().with(scalars.toList()));
    }

    /**
     * The script with its changes returning these columns of the rows that they write, unless they have a RETURNING. Give the
     * parameters first.
     *
     * @param columns names, or positions from 1. With none, the columns that a sequence fills, and a primary key's with a default
     */
    public Script returning(Object... columns) {
        return new Script(
                database,
                parsed,
                statements.stream()
                        .map(each -> each.returning(List.of(columns)))
                        .toList());
    }

    /** Whether it is exactly one query. */
    public boolean isQuery() {
        return statements.size() == 1 && statements.getFirst().isQuery();
    }

    /** Its one query, to describe, to extend, to explain or to run in a batch. */
    public DataFrame query() {
        return new DataFrame(database, Query.only(statements));
    }

    /** As {@link Session#execute(String)}. */
    public Results execute(CancelToken token) {
        return new Results(database, database.execute(statements, token.cancellation()));
    }

    /** Runs statements that are no queries, and returns the rows that they all wrote. */
    public long update(CancelToken token) {
        return update(token, Result::close);
    }

    /** {@code returned} takes over each result that {@linkplain Result#isReturning a change returns}. */
    long update(CancelToken token, Consumer<Result> returned) {
        Results results = execute(token);
        long rows = 0;
        for (Result result : results) {
            if (result.hasRows() && !result.isReturning()) {
                try (results) {
                    // A query that failed has a better message.
                    var _ = result.columns();
                    throw new SheafException(
                            ErrorKind.INVALID, "A query has no update count: execute it, and read its rows");
                }
            }
            rows += result.updateCount();
            if (result.isReturning()) {
                returned.accept(result);
            }
        }
        return rows;
    }

    List<SqlStatement> statementsIn(ClientContext session) {
        if (!session.equals(database)) {
            throw new IllegalArgumentException("The script belongs to another session");
        }
        return statements;
    }
}
