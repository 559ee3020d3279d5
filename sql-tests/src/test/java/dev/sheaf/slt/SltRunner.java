package dev.sheaf.slt;

import static java.util.stream.Collectors.joining;

import dev.sheaf.database.ClientContext;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Runs the cases of one file in a fresh session, and collects what went wrong with each. */
final class SltRunner {
    /** Turns a hang into a failure. */
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final ClientContext database;
    private final List<String> faults = new ArrayList<>();

    private SltRunner(ClientContext database) {
        this.database = database;
    }

    /** With {@code batched}, consecutive queries go as one script, and so as one plan. */
    static List<String> faults(List<SltCase> cases, boolean batched) {
        var database = new ClientContext();
        var runner = new SltRunner(database);
        try (database) {
            for (int next = 0; next < cases.size(); ) {
                List<SltCase> queries = cases.stream()
                        .skip(next)
                        .takeWhile(SltCase::isQuery)
                        .limit(batched ? cases.size() : 1)
                        .toList();
                if (cases.get(next).kind() == SltCase.Kind.PLAN) {
                    runner.comparePlan(cases.get(next));
                } else if (queries.isEmpty()) {
                    runner.runStatement(cases.get(next));
                } else {
                    runner.runQueries(queries);
                }
                next += Math.max(1, queries.size());
            }
        }
        // Arrow's memory is charged to the budget too.
        if (database.budget().used() != 0) {
            runner.faults.add(database.budget().used() + " bytes are outstanding after the session closed");
        }
        return runner.faults;
    }

    private void runStatement(SltCase statement) {
        try {
            database.stream(statement.sql(), new Cancellation(TIMEOUT), outcome -> {
                if (outcome instanceof QueryOutput rows) {
                    TextRows.read(rows);
                }
            });
            if (statement.kind() == SltCase.Kind.ERROR) {
                report(statement, "succeeded, expected an error");
            }
        } catch (SheafException e) {
            if (!isExpected(statement, e)) {
                report(statement, e);
            }
        }
    }

    private static boolean isExpected(SltCase statement, SheafException error) {
        String firstLine = error.getMessage().lines().findFirst().orElse("");
        return statement.kind() == SltCase.Kind.ERROR
                && error.kind() != ErrorKind.INTERNAL
                && error.kind() != ErrorKind.TIMEOUT
                && Pattern.compile(statement.argument(), Pattern.CASE_INSENSITIVE)
                        .matcher(firstLine)
                        .find();
    }

    private void comparePlan(SltCase plan) {
        List<String> counters =
                plan.argument().isEmpty() ? List.of() : List.of(plan.argument().split(" "));
        try {
            PlanLines.of(database, plan.sql(), counters)
                    .differenceFrom(plan.expected())
                    .ifPresent(difference -> report(plan, difference));
        } catch (SheafException e) {
            report(plan, e);
        }
    }

    private void runQueries(List<SltCase> queries) {
        List<Outcome> outcomes;
        try {
            outcomes = database.execute(
                    queries.stream().map(SltCase::sql).collect(joining("\n;\n")), new Cancellation(TIMEOUT));
        } catch (SheafException e) {
            report(queries.getFirst(), e);
            return;
        }
        if (outcomes.size() == queries.size()) {
            for (int i = 0; i < queries.size(); i++) {
                compare(queries.get(i), outcomes.get(i));
            }
        } else {
            report(queries.getFirst(), outcomes.size() + " results for " + queries.size() + " queries");
        }
        outcomes.forEach(Outcome::close);
    }

    private void compare(SltCase query, Outcome outcome) {
        if (!(outcome instanceof QueryOutput output)) {
            report(query, "is not a query");
            return;
        }
        try {
            TextRows actual = TextRows.read(output);
            TextRows expected = TextRows.parse(query.expected());
            if (query.kind() == SltCase.Kind.UNORDERED_QUERY) {
                actual = actual.sorted();
                expected = expected.sorted();
            }
            actual.differenceFrom(expected).ifPresent(difference -> report(query, difference));
        } catch (SheafException e) {
            report(query, e);
        }
    }

    /** A defect is only of use with the place where it struck. */
    private void report(SltCase where, SheafException error) {
        var text = new StringBuilder(error.kind() + ": " + error.getMessage());
        if (error.kind() == ErrorKind.INTERNAL && error.getCause() != null) {
            Arrays.stream(error.getCause().getStackTrace())
                    .filter(frame -> frame.getClassName().startsWith("dev.sheaf"))
                    .limit(4)
                    .forEach(frame -> text.append("\n    at ").append(frame));
        }
        report(where, text.toString());
    }

    private void report(SltCase where, String fault) {
        faults.add("line " + where.line() + ": " + fault);
    }
}
