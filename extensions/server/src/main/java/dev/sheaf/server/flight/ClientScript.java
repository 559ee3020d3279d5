package dev.sheaf.server.flight;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.UpdateCount;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.sql.SqlScript;
import dev.sheaf.sql.SqlStatement;
import dev.sheaf.sql.SqlTemplate;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The SQL of one command. A command has one result, so of several statements only the last may be a query. */
final class ClientScript {
    private final ClientContext context;
    private final Cancellation cancellation;
    private final List<SqlStatement> statements;
    private final SqlTemplate template;

    ClientScript(Call call, String sql) {
        context = call.client().context();
        cancellation = call.cancellation();
        SqlScript script = context.script(sql);
        statements = script.statements();
        template = script.template();
        if (statements.stream().limit(Math.max(statements.size() - 1, 0)).anyMatch(SqlStatement::isQuery)) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "Flight SQL gives one result for a command, so only its last statement may be a query");
        }
    }

    int parameterCount() {
        return template.parameterCount();
    }

    /** A driver is bound by the parameters' types, so those are never guessed. */
    Signature signature() {
        return Signature.of(template, context, parameterCount() == 0);
    }

    Schema columns() {
        return Signature.of(template, context, false).columns();
    }

    /** Runs it, and gives the rows of its last statement, if that has any. */
    @Nullable
    QueryOutput query(List<Scalar> parameters) {
        List<Outcome> outcomes = context.execute(template.with(parameters), cancellation);
        outcomes.stream().limit(Math.max(outcomes.size() - 1, 0)).forEach(Outcome::close);
        return !outcomes.isEmpty() && outcomes.getLast() instanceof QueryOutput rows ? rows : null;
    }

    /** Runs it once for each row of parameters, and gives the rows that it changed. The runs before a failure stay done. */
    long update(List<List<Scalar>> parameterRows) {
        if (!statements.isEmpty() && statements.getLast().isQuery()) {
            throw new SheafException(ErrorKind.INVALID, "A query has no update count: execute it, and read its rows");
        }
        List<List<SqlStatement>> runs =
                parameterRows.stream().map(template::with).toList();
        long[] together = runs.size() > 1 && statements.size() == 1
                ? context.tryInsertTogether(
                        runs.stream().map(List::getFirst).toList(), cancellation, QueryOutput::close)
                : null;
        if (together != null) {
            return Arrays.stream(together).sum();
        }
        long changed = 0;
        for (List<SqlStatement> run : runs) {
            for (Outcome outcome : context.execute(run, cancellation)) {
                try (outcome) {
                    changed += switch (outcome) {
                        case UpdateCount(long rows) -> rows;
                        case QueryOutput returned -> returned.changedRows().orElseThrow(() -> rowsNotWanted(returned));
                    };
                }
            }
        }
        return changed;
    }

    /** It throws instead if the query has failed, which is the better message. */
    private static SheafException rowsNotWanted(QueryOutput output) {
        output.checkLive();
        return new SheafException(ErrorKind.INVALID, "The statement gives rows: execute it as a query");
    }

    /** For a script without parameters. */
    long update() {
        return update(List.of(List.of()));
    }
}
