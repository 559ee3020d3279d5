package dev.sheaf.database;

import dev.sheaf.catalog.SessionCatalog;
import dev.sheaf.database.catalog.Binders;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.datasource.format.Guess;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.sql.Binder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query on a {@link Guess} of the types of a file that has not been surveyed, if its {@link GuessedPlan plan} allows.
 * Its client sees neither columns, rows nor errors until the scan has borne the guess out. Otherwise the query is bound again
 * after a survey, which that scan has mostly finished by then.
 */
final class GuessingQuery implements Query {
    private final Query query;
    private final Binders binders;
    private final SessionCatalog.View view;
    private final Guess guess = new Guess();
    private GuessedPlan.Need need = GuessedPlan.Need.SURVEY_FIRST;

    private GuessingQuery(Query query, Binders binders, SessionCatalog.View view) {
        this.query = query;
        this.binders = binders;
        this.view = view;
    }

    static QueryOutput start(
            Query query, Binders binders, SessionCatalog.View view, SessionQueries queries, Cancellation cancellation) {
        var guessing = new GuessingQuery(query, binders, view);
        QueryOutput output = queries.start(List.of(guessing), guessing.binder(guessing.guess), cancellation)
                .getFirst();
        QueryOutput certain = guessing.verify(output, queries.runner());
        return certain != null
                ? certain
                : queries.start(List.of(query), binders.of(view), cancellation).getFirst();
    }

    private Binder binder(Guess leave) {
        return binders.guessing(leave).of(view);
    }

    @Override
    public @Nullable String text() {
        return query.text();
    }

    @Override
    public Plan bind(Binder binder) {
        Plan plan;
        try {
            plan = query.bind(binder);
        } catch (SheafException e) {
            if (guess.table() == null) {
                throw e;
            }
            // It may name a key that comes later, or compare a column that turns to text.
            return query.bind(binders.of(view));
        }
        Table guessed = guess.table();
        if (guessed == null) {
            return plan;
        }
        // Binding may have run a query, as that of PIVOT does, and then the survey is done.
        boolean isOpen = guess.verdict() == Guess.Verdict.OPEN;
        need = isOpen ? new GuessedPlan(plan, guessed, this::bindsWithText).need() : GuessedPlan.Need.SURVEY_FIRST;
        return need == GuessedPlan.Need.SURVEY_FIRST ? query.bind(binders.of(view)) : plan;
    }

    /** Whether the query would be valid if this field of the guessed table were text. */
    private boolean bindsWithText(int field) {
        try {
            var _ = query.bind(binder(new Guess(table -> new WithText(table, field))));
            return true;
        } catch (SheafException e) {
            return e.kind() != ErrorKind.INVALID;
        }
    }

    /** The output if it may be read, and otherwise null. */
    private @Nullable QueryOutput verify(QueryOutput output, QueryRunner runner) {
        if (need == GuessedPlan.Need.SURVEY_FIRST) {
            return output;
        }
        QueryOutput rows = output;
        boolean isEnough = false;
        try {
            if (need == GuessedPlan.Need.FIRST_ROWS) {
                rows = runner.buffer(output);
                isEnough = guess.verdict() == Guess.Verdict.OPEN;
            } else {
                var _ = output.peek();
            }
        } catch (SheafException e) {
            if (e.kind() == ErrorKind.CANCELLED || e.kind() == ErrorKind.TIMEOUT) {
                return output;
            }
        }
        // A result that did not fit the buffer has lost its rows.
        boolean isLost = need == GuessedPlan.Need.FIRST_ROWS && rows.equals(output);
        if (isEnough || (guess.verdict() == Guess.Verdict.RIGHT && !isLost)) {
            return rows;
        }
        rows.close();
        return null;
    }

    /** A table that is only ever bound. */
    private record WithText(Table table, int field) implements Table, ScanProvider {
        @Override
        public String name() {
            return table.name();
        }

        @Override
        public List<Field> fields() {
            var fields = new ArrayList<>(table.fields());
            fields.set(field, new Field(fields.get(field).name(), DataType.VARCHAR));
            return fields;
        }

        @Override
        public double rowCount() {
            return table.rowCount();
        }

        @Override
        public ColumnStatistics statistics(int index) {
            return table.statistics(index);
        }

        @Override
        public ScanExec scan(ScanRequest request) {
            throw new SheafException(ErrorKind.UNSUPPORTED, "The table " + name() + " has no rows while it is bound");
        }
    }
}
