package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Unnests;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a name in an expression means. It tries the columns of FROM, then those of outer queries, then the select
 * list's aliases, so that an alias never changes the meaning of a query that PostgreSQL accepts. The neighbours of a subquery
 * in FROM come last of all.
 *
 * <p>The one exception is a column that grouping has made unusable: in {@code SELECT k, sum(x) AS x ... GROUP BY k
 * HAVING x > 1} the name means the alias.
 */
final class ColumnResolver {
    /** A catalog, a schema and a table. */
    private static final int LONGEST_QUALIFIER = 3;

    private static final Pattern VALUES_COLUMN = Pattern.compile("col(\\d{1,5})");

    private final Scope scope;

    ColumnResolver(Scope scope) {
        this.scope = scope;
    }

    /** In {@code a.b.c}, the column is the first of {@code a.b.c}, {@code a.b} and {@code a} that is one. The rest are fields. */
    Expr resolve(QualifiedNameContext syntax) {
        return resolve(Name.partsOf(syntax));
    }

    Expr resolve(List<Name> parts) {
        Expr parameter = LambdaBinder.find(parts.getFirst(), scope);
        if (parameter != null && (parameter.type().isNested() || !hasTable(scope, parts.getFirst()))) {
            return fields(parameter, parts.subList(1, parts.size()));
        }
        for (int length = Math.min(parts.size() - 1, LONGEST_QUALIFIER); length > 0; length--) {
            Name table = Name.ofQualifier(parts.subList(0, length));
            Expr column = table == null ? null : find(table, parts.get(length));
            if (column != null) {
                return fields(column, parts.subList(length + 1, parts.size()));
            }
            if (table != null && length > 1 && hasTable(scope, table)) {
                throw unknown(table, parts.get(length));
            }
        }
        Name first = parts.getFirst();
        List<Name> rest = parts.subList(1, parts.size());
        Expr column = find(null, first);
        if (column == null && rest.isEmpty()) {
            column = wholeRow(first);
        }
        if (column == null) {
            column = columnOfValues(first);
        }
        if (column == null || !(rest.isEmpty() || mayHaveFields(column.type()))) {
            throw rest.isEmpty() ? unknown(null, first) : unknown(first, rest.getFirst());
        }
        return fields(column, rest);
    }

    /** DuckDB's {@code col0} is what PostgreSQL and Sheaf call {@code column1}. A CSV file's columns count from zero. */
    private @Nullable Expr columnOfValues(Name name) {
        Matcher position = VALUES_COLUMN.matcher(name.lowerCase());
        return position.matches() && find(null, new Name("column0", false)) == null
                ? find(null, new Name("column" + (Integer.parseInt(position.group(1)) + 1), false))
                : null;
    }

    /** A table's name as a value is a struct of its columns. */
    private @Nullable Expr wholeRow(Name table) {
        Namespace nearest = Stream.concat(
                        Stream.of(scope), scope.environment().outerRows().map(Correlation::scope))
                .filter(each -> hasTable(each, table))
                .map(Scope::namespace)
                .findFirst()
                .orElse(null);
        if (nearest == null) {
            return null;
        }
        List<String> names =
                nearest.columnsOf(table).stream().map(Namespace.Entry::name).toList();
        return new NestedValues(scope.binding().calls())
                .struct(
                        names,
                        names.stream()
                                .map(name -> resolve(List.of(table, new Name(name, true))))
                                .toList());
    }

    /** A bare NULL stands for any argument while a macro is checked. */
    private static boolean mayHaveFields(DataType type) {
        return type.isNested() || type.equals(DataType.JSON) || type.equals(DataType.NULL);
    }

    private Expr fields(Expr column, List<Name> names) {
        Expr value = column;
        for (Name name : names) {
            value = new NestedValues(scope.binding().calls()).field(value, name.text());
        }
        return value;
    }

    @Nullable
    Expr find(@Nullable Name table, Name name) {
        Expr parameter = table == null ? LambdaBinder.find(name, scope) : null;
        if (parameter != null) {
            return parameter;
        }
        MacroArgument argument = table == null ? scope.binding().argument(name) : null;
        if (argument != null) {
            return argument.bind(scope);
        }
        List<Namespace.Entry> local = scope.namespace().find(table, name);
        if (local.size() > 1) {
            throw Namespace.ambiguous(name, local);
        }
        return table == null ? findBare(name, local) : findQualified(table, name, local);
    }

    private @Nullable Expr findBare(Name name, List<Namespace.Entry> local) {
        if (!local.isEmpty()) {
            Column column = local.getFirst().column();
            boolean isUnusable =
                    scope.clause().followsGrouping() && scope.grouping().hides(column);
            Expr aliased = isUnusable ? findAlias(name) : null;
            return aliased != null ? aliased : column.ref();
        }
        Expr found = findOuter(scope.environment().outerLevels(), null, name);
        if (found == null) {
            found = findAlias(name);
        }
        if (found == null && !name.quoted()) {
            found = SessionValues.value(name.lowerCase(), scope.binding());
        }
        if (found == null) {
            found = findOuter(scope.environment().neighbourLevels(), null, name);
        }
        return found != null ? found : findOuterAlias(name);
    }

    /** An alias of an enclosing query stands for its expression, over that query's row. */
    private @Nullable Expr findOuterAlias(Name name) {
        for (Correlation row : scope.environment().outerRows().toList()) {
            Expr value = new ColumnResolver(row.scope()).findAlias(name);
            if (value != null) {
                Set<Column> own = row.scope().namespace().columns().stream()
                        .map(Namespace.Entry::column)
                        .collect(Collectors.toSet());
                if (!own.containsAll(Exprs.columns(value)) || Exprs.anyMatch(value, Expr.Subquery.class::isInstance)) {
                    throw Errors.unsupported(
                            "Using " + name + ", the alias of an aggregate, a window or a subquery, in a subquery");
                }
                return Exprs.substitute(
                        value, Exprs.columns(value).stream().collect(Collectors.toMap(each -> each, row::reference)));
            }
        }
        return null;
    }

    /** The nearest table of that name hides all others, even if it lacks the column. */
    private @Nullable Expr findQualified(Name table, Name name, List<Namespace.Entry> local) {
        if (hasTable(scope, table)) {
            return local.isEmpty() ? null : local.getFirst().column().ref();
        }
        Environment environment = scope.environment();
        List<List<Correlation>> nearest = Stream.concat(
                        environment.outerLevels().stream(), environment.neighbourLevels().stream())
                .filter(level -> level.stream().anyMatch(row -> hasTable(row.scope(), table)))
                .limit(1)
                .toList();
        return findOuter(nearest, table, name);
    }

    private static @Nullable Expr findOuter(List<List<Correlation>> levels, @Nullable Name table, Name name) {
        for (List<Correlation> level : levels) {
            var matches = new ArrayList<Namespace.Entry>();
            Expr found = null;
            for (Correlation row : level) {
                if (table == null && LambdaBinder.find(name, row.scope()) instanceof Expr.ColumnRef(Column parameter)) {
                    return row.reference(parameter);
                }
                for (Namespace.Entry entry : row.scope().namespace().find(table, name)) {
                    matches.add(entry);
                    found = row.reference(entry.column());
                }
            }
            if (matches.size() > 1) {
                throw Namespace.ambiguous(name, matches);
            }
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static boolean hasTable(Scope scope, Name table) {
        return !scope.namespace().columnsOf(table).isEmpty();
    }

    private @Nullable Expr findAlias(Name name) {
        List<Scope.Alias> matching = name.select(scope.aliases(), Scope.Alias::name);
        if (matching.isEmpty()) {
            return null;
        }
        if (matching.size() > 1) {
            throw Errors.name("The name " + name + " is ambiguous: several select items have it as their alias");
        }
        Scope.Alias alias = matching.getFirst();
        List<Scope.Alias> earlier = scope.aliases().subList(0, scope.aliases().indexOf(alias));
        // Inside the alias, names mean what they do in the select list.
        Scope inner = scope.clause().followsGrouping() ? scope.in(Clause.SELECT) : scope;
        scope.binding().limits().repeat(alias.expression());
        Expr value = inner.withAliases(earlier).bind(alias.expression());
        if (Exprs.isVolatileAnywhere(value)) {
            throw Errors.unsupported("Reusing " + name + ", the alias of a volatile expression, in " + scope.clause());
        }
        if ((scope.clause() == Clause.HAVING || scope.clause() == Clause.QUALIFY) && Unnests.occurIn(value)) {
            throw NestedBinder.misplacedUnnest(scope.clause());
        }
        if (!scope.clause().allowsWindows() && scope.windows().occurIn(value)) {
            throw Windows.misplaced(name.toString(), scope.clause());
        }
        return value;
    }

    private SheafException unknown(@Nullable Name table, Name name) {
        List<Namespace> visible = Stream.concat(
                        Stream.of(scope), scope.environment().outerRows().map(Correlation::scope))
                .map(Scope::namespace)
                .toList();
        if (table == null) {
            Stream<String> columns = visible.stream().flatMap(each -> each.columnNames().stream());
            Stream<String> aliases = scope.aliases().stream().map(Scope.Alias::name);
            return Errors.unknown(
                    "column", name.text(), Stream.concat(columns, aliases).toList());
        }
        for (Namespace namespace : visible) {
            List<String> columns = namespace.columnsOf(table).stream()
                    .map(Namespace.Entry::name)
                    .toList();
            if (!columns.isEmpty()) {
                return Errors.name(
                        SqlState.UNKNOWN_COLUMN,
                        "Unknown column " + name + " in table " + table + Suggestions.hint(name.text(), columns));
            }
        }
        return Errors.unknown(
                "table or alias",
                table.text(),
                visible.stream().flatMap(each -> each.tableNames().stream()).toList());
    }
}
