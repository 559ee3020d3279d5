package dev.sheaf;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.Query;
import dev.sheaf.database.mapping.SqlValues;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.sql.SqlStatement;
import dev.sheaf.sql.SqlTemplate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One statement with parameters, written as {@code ?} or as {@code $1, $2, ...}. It is parsed once, and planned for each
 * execution with the values as literals of their own types. Immutable, and needs no closing.
 */
public final class Prepared {
    private final ClientContext database;
    private final SqlTemplate template;

    Prepared(ClientContext database, String sql) {
        this.database = database;
        this.template = database.template(sql);
        if (template.statementCount() != 1) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "Expected exactly one statement to prepare, but got " + template.statementCount());
        }
    }

    public int parameterCount() {
        return template.parameterCount();
    }

    /** Runs the statement with these values, of which null is NULL. A query streams, and fails when it is read. */
    public Result execute(@Nullable Object... values) {
        return new Result(
                database, database.execute(with(values), new Cancellation()).getFirst());
    }

    /** The query with these values, to extend, to explain or to run in a batch. */
    public DataFrame query(@Nullable Object... values) {
        return new DataFrame(database, Query.only(with(values)));
    }

    private List<SqlStatement> with(@Nullable Object[] values) {
        return template.with(
                Arrays.stream(values).map(value -> SqlValues.of(value)).toList());
    }
}
