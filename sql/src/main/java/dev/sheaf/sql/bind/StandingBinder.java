package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.CreateRecurringQueryContext;
import dev.sheaf.sql.parser.SqlParser.CreateStreamContext;
import dev.sheaf.sql.parser.SqlParser.CreateSummaryContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.Syntax;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Binds the statements that create streams, summaries and recurring queries. */
final class StandingBinder {
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(1);

    private final Environment environment;

    StandingBinder(Environment environment) {
        this.environment = environment;
    }

    Statement stream(CreateStreamContext syntax) {
        List<ColumnDefinition> columns = TableDraft.plainColumns(environment, syntax.columnDefinitions(), "a stream");
        if (columns.stream().map(column -> column.field().type()).anyMatch(type -> !type.equals(type.portable()))) {
            throw Errors.unsupported("An ENUM or a collation in a stream");
        }
        return new Statement.CreateStream(
                new TableNames(environment.binding()).created(syntax.createPrefix(), syntax.newName()),
                columns,
                syntax.STRING() == null ? null : Syntax.string(syntax.STRING()),
                StatementBinder.onConflict(syntax.createPrefix(), syntax.newName()));
    }

    /** Its query is bound later, to the stream's columns and not to its rows. */
    Statement summary(CreateSummaryContext syntax) {
        return new Statement.CreateSummary(
                new TableNames(environment.binding()).created(syntax.createPrefix(), syntax.newName()),
                interval(syntax.width, "EVERY"),
                syntax.retention == null ? null : interval(syntax.retention, "RETAIN"),
                text(syntax.query(), "A summary"),
                StatementBinder.onConflict(syntax.createPrefix(), syntax.newName()));
    }

    /** The query is bound once now, so that its mistakes show here. */
    Statement recurringQuery(CreateRecurringQueryContext syntax) {
        String sql = text(syntax.query(), "A recurring query");
        new QueryBinder(environment).bind(syntax.query());
        return new Statement.CreateRecurringQuery(
                TableNames.unqualified(syntax.newName().qualifiedName()),
                interval(syntax.expression(), "EVERY"),
                sql,
                StatementBinder.onConflict(syntax.createPrefix(), syntax.newName()),
                syntax.createPrefix().TEMP() != null || syntax.createPrefix().TEMPORARY() != null);
    }

    private static String text(QueryContext syntax, String owner) {
        if (!Syntax.parameters(syntax).isEmpty()) {
            throw Errors.invalid(owner + " cannot have parameters");
        }
        return Syntax.source(syntax);
    }

    Duration interval(ExpressionContext syntax, String keyword) {
        Scalar value = Scope.of(environment, Namespace.EMPTY, Clause.INTERVAL).evaluate(syntax);
        if (value.isNull() || !value.type().equals(DataType.INTERVAL)) {
            throw Errors.invalid(keyword + " takes an interval, such as INTERVAL '10 seconds', not " + value);
        }
        Interval interval = Interval.fromBits(value.high(), value.low());
        if (interval.months() != 0) {
            throw Errors.invalid("The interval of " + keyword + " cannot have months or years, whose lengths vary");
        }
        Duration span = Duration.ofDays(interval.days()).plus(interval.micros(), ChronoUnit.MICROS);
        if (span.compareTo(SHORTEST_INTERVAL) < 0 || span.compareTo(Statement.LONGEST_INTERVAL) > 0) {
            throw Errors.invalid("The interval of " + keyword + " must be from 1 millisecond to "
                    + Statement.LONGEST_INTERVAL.toDays() + " days, not " + value);
        }
        return span;
    }
}
