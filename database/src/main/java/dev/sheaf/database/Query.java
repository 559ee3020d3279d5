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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A query that is bound anew for each execution, so that it sees that moment's tables and {@code now()}. */
@FunctionalInterface
public interface Query {
    /** A plan with one root. */
    Plan bind(Binder binder);

    /** Its SQL, if it was written as such. */
    default @Nullable String text() {
        return null;
    }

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

    static List<Supplier<Plan>> boundBy(Binder binder, List<Query> queries) {
        return queries.stream()
                .<Supplier<Plan>>map(query -> () -> query.bind(binder))
                .toList();
    }

    static Query table(String name) {
        return parse("SELECT * FROM " + SqlText.name(name));
    }

    /** {@code statement} must be a query. */
    static Query of(SqlStatement statement) {
        return new Query() {
            @Override
            public Plan bind(Binder binder) {
                return ((Statement.Query) binder.bind(statement)).plan();
            }

            @Override
            public String text() {
                return statement.text();
            }
        };
    }
}
