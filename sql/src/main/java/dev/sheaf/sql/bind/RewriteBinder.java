package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.AssignmentContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.UpdateContext;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds DELETE and UPDATE, each as the query that gives the table's rows after it. */
final class RewriteBinder {
    private final Binding binding;
    private final Name name;
    private final Table table;
    private final Source source;
    private final Scope scope;

    RewriteBinder(Environment environment, QualifiedNameContext target) {
        binding = environment.binding();
        name = Name.ofTable(target);
        if (binding.catalog().streamDefinition(name.text()).isPresent()) {
            throw Errors.invalid("Cannot change the rows of " + name + ", which is a stream");
        }
        var tables = new TableBinder(environment);
        if (!(tables.relation(name) instanceof Relation.Stored(Table stored))) {
            throw Errors.invalid("Cannot change the rows of " + name + ", which is a view or a summary");
        }
        table = stored;
        source = tables.named(name);
        scope = Scope.of(environment, source.namespace(), Clause.WHERE);
    }

    Statement delete(@Nullable ExpressionContext where) {
        var kept = new PlanNode.Filter(source.node(), Exprs.not(matches(where)));
        return new Statement.Delete(
                name.text(),
                table,
                binding.plan(new Plan.Root(kept, source.namespace().columnNames())));
    }

    Statement update(UpdateContext syntax) {
        List<String> columns = source.namespace().columnNames();
        var values = new LinkedHashMap<String, Expr>();
        for (AssignmentContext assignment : syntax.assignment()) {
            String column =
                    TableKeys.resolve(List.of(Name.of(assignment)), columns).getFirst();
            if (values.put(column, scope.in(Clause.SET).bind(assignment.expression())) != null) {
                throw Errors.name("The column " + Errors.quote(column) + " is set twice in UPDATE");
            }
        }
        // A column of its own, so that a volatile condition is decided once for the whole row.
        Projection marking = Projection.keeping(source.node().columns());
        Expr matches = marking.add("matches", matches(syntax.where)).ref();
        var rows = new Projection();
        for (Namespace.Entry entry : source.namespace().columns()) {
            Expr old = entry.column().ref();
            Expr value = values.get(entry.name());
            rows.add(entry.name(), value == null ? old : Exprs.when(matches, Conversions.cast(value, old.type()), old));
        }
        rows.add("matches", matches);
        PlanNode node = rows.over(marking.over(source.node()));
        List<String> names = node.columns().stream().map(Column::name).toList();
        return new Statement.Update(name.text(), table, binding.plan(new Plan.Root(node, names)));
    }

    private Expr matches(@Nullable ExpressionContext where) {
        return where == null ? Exprs.TRUE : Predicates.is(scope.bindCondition(where, "WHERE"), true);
    }
}
