package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.JoinForm;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.SqlParser.DerivedTableContext;
import dev.sheaf.sql.parser.SqlParser.FileTableContext;
import dev.sheaf.sql.parser.SqlParser.FromContext;
import dev.sheaf.sql.parser.SqlParser.FunctionTableContext;
import dev.sheaf.sql.parser.SqlParser.JoinContext;
import dev.sheaf.sql.parser.SqlParser.JoinedTableContext;
import dev.sheaf.sql.parser.SqlParser.ListingTableContext;
import dev.sheaf.sql.parser.SqlParser.NamedTableContext;
import dev.sheaf.sql.parser.SqlParser.NestedJoinContext;
import dev.sheaf.sql.parser.SqlParser.ReshapingContext;
import dev.sheaf.sql.parser.SqlParser.TableAliasContext;
import dev.sheaf.sql.parser.SqlParser.TableContext;
import dev.sheaf.sql.parser.SqlParser.ValuesTableContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * Binds a FROM clause from left to right.
 *
 * <p>Each join lends its left row to everything on its right, and becomes a dependent join if something reads it. After
 * LATERAL those rows hide the rows of enclosing queries. Elsewhere they are searched last, so a query that omits the
 * keyword works as in DuckDB, and one that PostgreSQL accepts keeps its meaning.
 */
final class FromBinder {
    private final Environment environment;

    FromBinder(Environment environment) {
        this.environment = environment;
    }

    /** The height of the clause's tree of joins, not counting those in parentheses. */
    static int joinCount(FromContext syntax) {
        return syntax.joinedTable().stream()
                        .mapToInt(ParserRuleContext::getChildCount)
                        .sum()
                - 1;
    }

    FromItem bind(FromContext syntax) {
        return bind(syntax.joinedTable());
    }

    FromItem bind(List<JoinedTableContext> tables) {
        FromItem result = joinedTable(tables.getFirst(), List.of());
        for (JoinedTableContext table : tables.subList(1, tables.size())) {
            Correlation row = lend(result);
            FromItem right = joinedTable(table, List.of(row));
            result = new JoinBinder(JoinForm.INNER, result, row, right).on(Exprs.TRUE);
        }
        return result;
    }

    FromItem bind(JoinedTableContext syntax) {
        return environment.binding().limits().underNodes(syntax.getChildCount(), () -> joinedTable(syntax, List.of()));
    }

    private Correlation lend(FromItem left) {
        return new Correlation(Scope.of(environment, left.namespace(), Clause.JOIN));
    }

    /** {@code leftRows} are lent by the joins on whose right side it stands. */
    private FromItem joinedTable(JoinedTableContext syntax, List<Correlation> leftRows) {
        return joined(syntax.table(), syntax.join(), leftRows);
    }

    private FromItem joined(TableContext first, List<JoinContext> joins, List<Correlation> leftRows) {
        FromItem result = table(first, leftRows);
        for (JoinContext join : joins) {
            result = reshaped(join(CountedTables.marked(result, join), join, leftRows), join.reshaping());
        }
        return result;
    }

    private FromItem join(FromItem left, JoinContext syntax, List<Correlation> leftRows) {
        Correlation row = lend(left);
        List<Correlation> rows =
                Stream.concat(leftRows.stream(), Stream.of(row)).toList();
        FromItem right = CountedTables.marked(
                syntax.join().isEmpty()
                        ? table(syntax.table(), rows)
                        : environment
                                .binding()
                                .limits()
                                .underNodes(syntax.join().size(), () -> joined(syntax.table(), syntax.join(), rows)),
                syntax);
        var binder = new JoinBinder(syntax, left, row, right);
        if (syntax.ON() != null) {
            Namespace both = left.namespace().beside(right.namespace());
            Scope scope = Scope.of(environment.withNeighbours(leftRows), both, Clause.JOIN);
            return binder.on(scope.bindCondition(syntax.expression(), "ON"));
        }
        if (syntax.nameList() != null) {
            return binder.using(Name.listOf(syntax.nameList()));
        }
        return syntax.NATURAL() != null
                ? binder.natural()
                : syntax.POSITIONAL() != null ? binder.positional() : binder.on(Exprs.TRUE);
    }

    private FromItem reshaped(FromItem source, List<ReshapingContext> steps) {
        FromItem result = source;
        for (ReshapingContext step : steps) {
            environment.binding().limits().stack();
            result = FromItem.of(
                    "",
                    step.pivotClause() != null
                            ? new PivotBinder(environment, result).bind(step.pivotClause())
                            : new UnpivotBinder(environment, result).bind(step.unpivotClause()));
            if (step.tableAlias() != null) {
                result = result.as(step.tableAlias());
            }
        }
        return result;
    }

    private FromItem table(TableContext syntax, List<Correlation> leftRows) {
        Environment inside =
                syntax.LATERAL() != null ? environment.withOuter(leftRows) : environment.withNeighbours(leftRows);
        FromItem source = switch (syntax.tableSource()) {
            case NamedTableContext table ->
                new TableBinder(environment, environment.binding().namedIn(syntax)).named(table.qualifiedName());
            case FileTableContext file ->
                new TableBinder(environment, environment.binding().namedIn(syntax)).file(Syntax.string(file.STRING()));
            case FunctionTableContext function ->
                new TableBinder(inside, environment.binding().namedIn(syntax)).function(function);
            case DerivedTableContext derived -> FromItem.of("", new QueryBinder(inside).bind(derived.query()));
            case ValuesTableContext values -> FromItem.of("", new QueryBinder(inside).values(values.valuesRow()));
            case ListingTableContext listing -> FromItem.of("", new ListingBinder(inside).bind(listing.listing()));
            case NestedJoinContext nested ->
                environment
                        .binding()
                        .limits()
                        .underNodes(
                                nested.joinedTable().getChildCount(),
                                () -> joinedTable(nested.joinedTable(), leftRows));
            default -> throw new IllegalStateException("Not a table: " + syntax.getText());
        };
        if (syntax.tableVersion() != null) {
            source = new VersionBinder(environment).bind(syntax.tableVersion(), source);
        }
        FromItem named = aliased(source, syntax);
        FromItem sampled = syntax.sample() == null ? named : new SampleBinder(environment, syntax.sample()).over(named);
        return reshaped(sampled, syntax.reshaping());
    }

    private static FromItem aliased(FromItem table, TableContext syntax) {
        FromItem source =
                syntax.prefix == null ? table : table.as(Name.of(syntax.prefix).text(), List.of());
        TableAliasContext alias = syntax.tableAlias();
        if (alias == null) {
            return source;
        }
        FromItem named = source.as(alias);
        // After generate_series(1, 3) AS i, PostgreSQL calls the column i, and DuckDB calls it generate_series.
        boolean aliasNamesColumn = syntax.tableSource() instanceof FunctionTableContext
                && alias.nameList() == null
                && named.namespace().columns().size() == 1;
        return aliasNamesColumn ? new FromItem(named.node(), named.namespace().withTableAsSynonym()) : named;
    }
}
