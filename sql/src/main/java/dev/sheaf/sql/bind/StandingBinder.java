package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.AddColumnContext;
import dev.sheaf.sql.parser.SqlParser.AlterStreamContext;
import dev.sheaf.sql.parser.SqlParser.AlterationContext;
import dev.sheaf.sql.parser.SqlParser.ChangeContext;
import dev.sheaf.sql.parser.SqlParser.CreateRecurringQueryContext;
import dev.sheaf.sql.parser.SqlParser.CreateStreamContext;
import dev.sheaf.sql.parser.SqlParser.CreateSummaryContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.Syntax;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;

/** Binds the statements that create streams, summaries and recurring queries, or alter a stream. */
final class StandingBinder {
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(1);

    private final Environment environment;

    StandingBinder(Environment environment) {
        this.environment = environment;
    }

    Statement stream(CreateStreamContext syntax) {
        List<ColumnDefinition> columns = TableDraft.plainColumns(environment, syntax.columnDefinitions(), "a stream");
        columns.forEach(StandingBinder::requirePortable);
        return new Statement.CreateStream(
                new TableNames(environment.binding()).created(syntax.createPrefix(), syntax.newName()),
                columns,
                syntax.STRING() == null ? null : Syntax.string(syntax.STRING()),
                syntax.RETAIN() == null ? null : interval(syntax.expression(), "RETAIN"),
                StatementBinder.onConflict(syntax.createPrefix(), syntax.newName()));
    }

    private static void requirePortable(ColumnDefinition column) {
        if (!column.field().type().equals(column.field().type().portable())) {
            throw Errors.unsupported("An ENUM or a collation in a stream");
        }
    }

    Statement alter(AlterStreamContext syntax) {
        QualifiedName name = new TableNames(environment.binding()).resolve(syntax.qualifiedName());
        if (syntax.IF() != null && !environment.binding().catalog().contains(name)) {
            return Statement.Steps.of(name, List.of());
        }
        if (environment.binding().catalog().streamDefinition(name).isEmpty()) {
            // This names what is unknown.
            var _ = new TableBinder(environment).relation(name);
            throw Errors.invalid(Errors.quote(name) + " is not a stream");
        }
        return syntax.RETAIN() == null
                ? addColumns(name, syntax.alteration())
                : new Statement.AlterStream(
                        name, List.of(), true, syntax.SET() == null ? null : interval(syntax.expression(), "RETAIN"));
    }

    /** Any other alteration would change what the stream's summaries have already read. */
    Statement addColumns(QualifiedName stream, List<AlterationContext> alterations) {
        List<Field> old = environment
                .binding()
                .catalog()
                .streamDefinition(stream)
                .orElseThrow()
                .fields();
        var draft = new TableDraft(environment, stream, TableDefinition.of(old));
        for (AlterationContext alteration : alterations) {
            if (!(alteration instanceof AddColumnContext add)) {
                throw Errors.unsupported("Any change to a stream's columns but ADD COLUMN");
            }
            if (add.IF() == null
                    || draft.definition().columnNames().stream().noneMatch(Name.of(add.columnDefinition())::matches)) {
                draft.addColumns(List.of(add.columnDefinition()));
                ColumnDefinition column = draft.definition().columns().getLast();
                if (!add.columnDefinition().columnConstraint().isEmpty() || column.expression() != null) {
                    throw Errors.unsupported("A constraint or a DEFAULT on a column that is added to a stream");
                }
                requirePortable(column);
            }
        }
        Relations.requireDistinct(draft.definition().columnNames());
        List<Field> all = draft.definition().fields();
        return new Statement.AlterStream(stream, all.subList(old.size(), all.size()), false, null);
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
        ChangeContext change = syntax.change();
        String sql = text(change == null ? syntax.query() : change, "A recurring query");
        if (change == null) {
            new QueryBinder(environment).bind(syntax.query());
        } else if (change.insert() != null && change.returning() == null) {
            new ChangeBinder(environment).bind(change);
        } else {
            throw Errors.unsupported("A recurring UPDATE, DELETE, MERGE or RETURNING");
        }
        return new Statement.CreateRecurringQuery(
                TableNames.unqualified(syntax.newName().qualifiedName()),
                interval(syntax.expression(), "EVERY"),
                sql,
                StatementBinder.onConflict(syntax.createPrefix(), syntax.newName()),
                syntax.createPrefix().TEMP() != null || syntax.createPrefix().TEMPORARY() != null);
    }

    private static String text(ParserRuleContext syntax, String owner) {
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
