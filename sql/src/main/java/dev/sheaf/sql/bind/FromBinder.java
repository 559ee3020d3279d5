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

    private Correlation lend(FromItem left) {
        return new Correlation(Scope.of(environment, left.namespace(), Clause.JOIN));
    }

    /** {@code leftRows} are lent by the joins on whose right side it stands. */
    private FromItem joinedTable(JoinedTableContext syntax, List<Correlation> leftRows) {
        FromItem result = table(syntax.table(), leftRows);
        for (JoinContext join : syntax.join()) {
            if (join.ASOF() != null
                    || join.POSITIONAL() != null
                    || !join.reshaping().isEmpty()) {
                throw Errors.unsupported("ASOF JOIN, POSITIONAL JOIN or PIVOT");
            }
            Correlation row = lend(result);
            FromItem right = table(
                    join.table(),
                    Stream.concat(leftRows.stream(), Stream.of(row)).toList());
            var binder = new JoinBinder(JoinBinder.form(join.joinType()), result, row, right);
            if (join.ON() != null) {
                Namespace both = result.namespace().beside(right.namespace());
                Scope scope = Scope.of(environment.withNeighbours(leftRows), both, Clause.JOIN);
                result = binder.on(scope.bindCondition(join.expression(), "ON"));
            } else if (join.CROSS() != null) {
                result = binder.on(Exprs.TRUE);
            } else {
                result = join.NATURAL() != null ? binder.natural() : binder.using(Name.listOf(join.nameList()));
            }
        }
        return result;
    }

    private FromItem table(TableContext syntax, List<Correlation> leftRows) {
        Environment inside =
                syntax.LATERAL() != null ? environment.withOuter(leftRows) : environment.withNeighbours(leftRows);
        FromItem source = switch (syntax.tableSource()) {
            case NamedTableContext table -> new TableBinder(environment).named(table.qualifiedName());
            case FileTableContext file -> new TableBinder(environment).file(Syntax.string(file.STRING()));
            case FunctionTableContext function -> new TableBinder(inside).function(function);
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
        if (syntax.sample() != null || !syntax.reshaping().isEmpty()) {
            throw Errors.unsupported(syntax.sample() != null ? "TABLESAMPLE" : "PIVOT or UNPIVOT");
        }
        if (syntax.prefix != null) {
            source = source.as(Name.of(syntax.prefix).text(), List.of());
        }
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
