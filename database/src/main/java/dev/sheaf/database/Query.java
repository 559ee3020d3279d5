package dev.sheaf.database;

import dev.sheaf.database.catalog.SqlText;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.SqlScript;
import dev.sheaf.sql.SqlStatement;
import java.util.List;

/** A query that is bound anew for each execution, so that it sees that moment's tables and {@code now()}. */
@FunctionalInterface
public interface Query {
    /** A plan with one root. */
    Plan bind(Binder binder);

    static Query parse(String sql) {
        return only(Failures.guard(() -> SqlScript.parse(sql)));
    }

    static Query only(List<SqlStatement> statements) {
        if (statements.size() != 1 || !statements.getFirst().isQuery()) {
            throw new SheafException(
                    ErrorKind.INVALID, "Expected exactly one query. Other statements, and scripts, go to execute()");
        }
        return of(statements.getFirst());
    }

    static Query table(String name) {
        return parse("SELECT * FROM " + SqlText.name(name));
    }

    /** {@code statement} must be a query. */
    static Query of(SqlStatement statement) {
        return binder -> ((Statement.Query) binder.bind(statement)).plan();
    }
}
