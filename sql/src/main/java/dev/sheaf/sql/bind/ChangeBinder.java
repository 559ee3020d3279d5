package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.JoinForm;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.ChangeContext;
import dev.sheaf.sql.parser.SqlParser.DeleteContext;
import dev.sheaf.sql.parser.SqlParser.ExplainChangeContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.JoinedTableContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.ReturningContext;
import dev.sheaf.sql.parser.SqlParser.UpdateContext;
import java.util.List;
import java.util.function.BiFunction;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Binds the statements that change rows: UPDATE, DELETE and TRUNCATE itself, and INSERT and MERGE through their own binders. */
record ChangeBinder(Environment environment) {
    Statement.ChangeRows bind(ChangeContext syntax) {
        Environment inside =
                new QueryBinder(environment).withCommonTables(syntax.commonTable(), syntax.RECURSIVE() != null);
        ReturningContext returning = syntax.returning();
        if (syntax.insert() != null) {
            return InsertBinder.bind(inside, syntax.insert(), returning);
        }
        var binder = new ChangeBinder(inside);
        ChangePlan plan = syntax.update() != null
                ? binder.update(syntax.update())
                : syntax.delete() != null
                        ? binder.delete(syntax.delete(), returning)
                        : new MergeBinder(inside, syntax.merge()).bind();
        return plan.bind(returning);
    }

    /** As {@link #bind}, but a DELETE of all rows reads none. */
    Statement statement(ChangeContext syntax) {
        DeleteContext delete = syntax.delete();
        boolean deletesAll = syntax.getChildCount() == 1
                && delete != null
                && delete.where == null
                && delete.joinedTable().isEmpty();
        return deletesAll ? truncate(delete.target().qualifiedName()) : bind(syntax);
    }

    Statement explain(ExplainChangeContext syntax) {
        Statement.ChangeRows change = bind(syntax.change());
        if (syntax.change().delete() != null
                && environment
                        .binding()
                        .catalog()
                        .streamDefinition(change.target())
                        .isPresent()) {
            throw Errors.unsupported("EXPLAIN of a DELETE from a stream");
        }
        return syntax.ANALYZE() == null
                ? new Statement.Explain(change.rows(), false)
                : new Statement.AnalyzeChange(change);
    }

    Statement truncate(QualifiedNameContext table) {
        var target = new ChangeTarget(environment, table, null);
        if (target.isStream()) {
            return deleting(target, List.of(), null).bind(null);
        }
        // This refuses what has no rows of its own.
        var _ = target.rows();
        return new Statement.Truncate(target.name());
    }

    private ChangePlan update(UpdateContext syntax) {
        return matching(
                ChangeTarget.of(environment, syntax.target()),
                syntax.joinedTable(),
                syntax.where,
                (target, scope) -> RowAction.update(Exprs.TRUE, syntax.assignments(), target, scope.in(Clause.SET)));
    }

    private ChangePlan delete(DeleteContext syntax, @Nullable ReturningContext returning) {
        ChangeTarget target = ChangeTarget.of(environment, syntax.target());
        if (target.isStream() && returning != null) {
            throw Errors.unsupported("RETURNING from a stream");
        }
        return deleting(target, syntax.joinedTable(), syntax.where);
    }

    private ChangePlan deleting(
            ChangeTarget target, List<JoinedTableContext> tables, @Nullable ExpressionContext where) {
        return matching(target.forDeletion(), tables, where, (_, _) -> RowAction.of(Exprs.TRUE, RowAction.Verb.DELETE));
    }

    /** A row that matches several of the other tables' is changed once, by any one of them. */
    private ChangePlan matching(
            ChangeTarget target,
            List<JoinedTableContext> tables,
            @Nullable ExpressionContext where,
            BiFunction<ChangeTarget, Scope, RowAction> action) {
        PlanNode rows = target.rows().node();
        Namespace others = Namespace.EMPTY;
        if (!tables.isEmpty()) {
            FromItem joined = bindTables(tables, environment);
            rows = JoinForm.INNER.join(rows, joined.node(), Exprs.TRUE);
            others = joined.namespace();
        }
        Scope scope = Scope.of(environment, target.rows().namespace().beside(others), Clause.WHERE);
        if (where != null) {
            rows = new PlanNode.Filter(rows, scope.bindCondition(where, "WHERE"));
        }
        return new ChangePlan(target, rows, List.of(action.apply(target, scope)))
                .beside(others)
                .onRepeats(tables.isEmpty() ? ChangePlan.Repeats.IMPOSSIBLE : ChangePlan.Repeats.SKIP, List.of());
    }

    static FromItem bindTables(List<JoinedTableContext> tables, Environment environment) {
        int joins = tables.stream().mapToInt(ParserRuleContext::getChildCount).sum();
        return environment.binding().limits().underNodes(joins, () -> new FromBinder(environment).bind(tables));
    }
}
