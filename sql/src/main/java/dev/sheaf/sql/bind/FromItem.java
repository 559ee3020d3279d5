package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.TableAliasContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A bound part of a FROM clause. The node may have more columns than the namespace names, in any order. */
record FromItem(PlanNode node, Namespace namespace) {
    static FromItem of(String table, Plan.Root query) {
        return new FromItem(
                query.node(), Namespace.of(table, query.names(), query.node().columns()));
    }

    /** {@code names} with the leading ones replaced, as the column list of {@code owner} asks. */
    static List<String> rename(List<String> names, List<String> leading, String owner) {
        if (leading.size() > names.size()) {
            throw Errors.invalid(Errors.quote(owner) + " is given " + leading.size() + " column names, but has only "
                    + names.size());
        }
        return Stream.concat(leading.stream(), names.stream().skip(leading.size()))
                .toList();
    }

    /** Names that were made up from data may repeat. Later ones then end in {@code _1}, {@code _2} and so on. */
    static List<String> distinctNames(List<String> names) {
        var repeats = new TreeMap<String, Integer>(String.CASE_INSENSITIVE_ORDER);
        var distinct = new ArrayList<String>();
        for (String name : names) {
            String candidate = name;
            while (repeats.containsKey(candidate)) {
                candidate = name + "_" + repeats.merge(name, 1, Integer::sum);
            }
            repeats.put(candidate, 0);
            distinct.add(candidate);
        }
        return distinct;
    }

    /** The named columns, or all of them. */
    Plan.Root select(List<Name> columns) {
        var entries = new ArrayList<Namespace.Entry>(columns.isEmpty() ? namespace.columns() : List.of());
        for (Name column : columns) {
            List<Namespace.Entry> matching = namespace.find(null, column);
            if (matching.isEmpty()) {
                throw Errors.unknown("column", column.text(), namespace.columnNames());
            }
            entries.addAll(matching);
        }
        var projection = new Projection();
        entries.forEach(entry -> projection.add(entry.name(), entry.column().ref()));
        return new Plan.Root(
                projection.over(node),
                entries.stream().map(Namespace.Entry::name).toList());
    }

    FromItem as(TableAliasContext alias) {
        if (alias.STRING() != null) {
            return as(Syntax.string(alias.STRING()), Name.textsOf(alias.nameList()));
        }
        Name name = Name.of(alias.identifier() != null ? alias.identifier() : alias.bareAlias());
        return as(name.text(), Name.textsOf(alias.nameList()));
    }

    /** As one table with a new name. */
    FromItem as(String table, List<String> leadingNames) {
        List<String> names = rename(namespace.columnNames(), leadingNames, table);
        List<Column> columns =
                namespace.columns().stream().map(Namespace.Entry::column).toList();
        return new FromItem(node, Namespace.of(table, names, columns));
    }
}
