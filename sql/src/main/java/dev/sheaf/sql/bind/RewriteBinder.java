package dev.sheaf.sql.bind;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.AssignmentContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.UpdateContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds DELETE and UPDATE, each as the query that finds the positions of the rows that it changes. */
final class RewriteBinder {
    private final Binding binding;
    private final QualifiedName name;
    private final PlanNode scan;
    private final Column position;
    private final Scope scope;

    RewriteBinder(Environment environment, QualifiedNameContext target) {
        binding = environment.binding();
        name = new TableNames(binding).resolve(target);
        if (binding.catalog().streamDefinition(name).isPresent()) {
            throw Errors.invalid("Cannot change the rows of " + Errors.quote(name) + ", which is a stream");
        }
        if (!(new TableBinder(environment).relation(name) instanceof Relation.Stored(Table stored))) {
            throw Errors.invalid("Cannot change the rows of " + Errors.quote(name) + ", which is a view or a summary");
        }
        Table positioned = stored.withRowIds()
                .orElseThrow(() -> new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "Table " + Errors.quote(name)
                                + " does not support UPDATE or DELETE: it is not a table in memory"));
        scan = TableBinder.scan(name.name(), positioned).node();
        position = scan.columns().getLast();
        List<String> names = stored.fields().stream().map(Field::name).toList();
        Namespace namespace = Namespace.of(name.name(), names, scan.columns());
        scope = Scope.of(environment, namespace.inSchemaOf(name), Clause.WHERE);
    }

    Statement delete(@Nullable ExpressionContext where) {
        return new Statement.Delete(name, plan(Projections.select(matching(where), List.of(position))));
    }

    Statement update(UpdateContext syntax) {
        List<String> columns = scope.namespace().columnNames();
        var values = new LinkedHashMap<String, Expr>();
        for (AssignmentContext assignment : syntax.assignment()) {
            String column = TableKeys.resolve(List.of(target(assignment.qualifiedName())), columns)
                    .getFirst();
            if (values.put(column, scope.in(Clause.SET).bind(assignment.expression())) != null) {
                throw Errors.name("The column " + Errors.quote(column) + " is set twice in UPDATE");
            }
        }
        var rows = new Projection();
        for (Namespace.Entry entry : scope.namespace().columns()) {
            Expr old = entry.column().ref();
            rows.add(entry.name(), Conversions.cast(values.getOrDefault(entry.name(), old), old.type()));
        }
        var order = new SortKey(rows.add(position.name(), position.ref()), false, false);
        PlanNode changed = new PlanNode.Sort(rows.over(matching(syntax.where)), List.of(order));
        return new Statement.Update(name, Set.copyOf(values.keySet()), plan(changed));
    }

    /** Query builders write the table's name before the column's, as they do everywhere else. */
    private Name target(QualifiedNameContext syntax) {
        List<Name> parts = Name.partsOf(syntax);
        List<String> table = List.of(name.name(), name.schema(), QualifiedName.CATALOG);
        List<Name> qualifiers = parts.reversed().subList(1, parts.size());
        for (int i = 0; i < qualifiers.size(); i++) {
            if (i >= table.size() || !qualifiers.get(i).matches(table.get(i))) {
                throw Errors.name(
                        SqlState.UNKNOWN_COLUMN,
                        syntax.getText() + " is not a column of " + Errors.quote(name)
                                + ": UPDATE sets whole columns of its own table");
            }
        }
        return parts.getLast();
    }

    private PlanNode matching(@Nullable ExpressionContext where) {
        return where == null ? scan : new PlanNode.Filter(scan, scope.bindCondition(where, "WHERE"));
    }

    private Plan plan(PlanNode node) {
        return binding.plan(
                new Plan.Root(node, node.columns().stream().map(Column::name).toList()));
    }
}
