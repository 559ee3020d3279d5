package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableHistory;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.TableVersionContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Binds {@code AT (VERSION => n)} and {@code AT (TIMESTAMP => t)}. */
final class VersionBinder {
    private final Scope scope;

    VersionBinder(Environment environment) {
        scope = Scope.of(environment, Namespace.EMPTY, Clause.TABLE_ARGUMENT);
    }

    /** The earlier version goes by all the names of {@code current}, but has its own columns. */
    FromItem bind(TableVersionContext syntax, FromItem current) {
        List<String> names = current.namespace().tableNames();
        String name = names.isEmpty() ? "A subquery" : names.getFirst();
        Optional<TableHistory> history =
                current.node() instanceof PlanNode.Scan scan ? scan.table().history() : Optional.empty();
        FromItem earlier =
                TableBinder.scan(name, find(syntax, name, history.orElseThrow(() -> TableHistory.none(name))));
        Entries columns = earlier.namespace().columns();
        List<Namespace.NamedTable> spellings = names.stream()
                .map(each -> new Namespace.NamedTable(each, columns))
                .toList();
        return new FromItem(earlier.node(), new Namespace(columns, spellings, List.of()));
    }

    private Table find(TableVersionContext syntax, String name, TableHistory history) {
        Expr given = scope.bind(syntax.expression());
        return switch (Name.of(syntax.identifier()).lowerCase()) {
            case "version" -> {
                if (given.type().isFloating() || given.type().scale() > 0) {
                    throw Errors.invalid("A VERSION is a whole number");
                }
                Scalar version = valueOf(given, DataType.BIGINT);
                yield history.at(version.low()).orElseThrow(() -> missing(name, "no version " + version, history));
            }
            case "timestamp" -> {
                Instant time =
                        Instant.EPOCH.plus(valueOf(given, DataType.TIMESTAMPTZ).low(), ChronoUnit.MICROS);
                yield history.asOf(time).orElseThrow(() -> missing(name, "no version as of " + time, history));
            }
            default -> throw Errors.invalid("AT takes VERSION or TIMESTAMP, not " + Name.of(syntax.identifier()));
        };
    }

    private Scalar valueOf(Expr given, DataType type) {
        Scalar value = scope.evaluate(Conversions.cast(given, type));
        if (value.isNull()) {
            throw Errors.invalid("The value in AT cannot be NULL");
        }
        return value;
    }

    private static SheafException missing(String name, String what, TableHistory history) {
        List<TableHistory.Commit> commits = history.commits();
        String kept = commits.isEmpty()
                ? "it has no commit yet"
                : "its versions go from " + describe(commits.getFirst()) + " to " + describe(commits.getLast());
        return Errors.invalid(Errors.quote(name) + " has " + what + ": " + kept);
    }

    private static String describe(TableHistory.Commit commit) {
        return commit.version() + " (" + commit.time() + ")";
    }
}
