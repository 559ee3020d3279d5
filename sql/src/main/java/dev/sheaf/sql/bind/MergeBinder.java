package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.JoinForm;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.sql.parser.SqlParser.MergeActionContext;
import dev.sheaf.sql.parser.SqlParser.MergeClauseContext;
import dev.sheaf.sql.parser.SqlParser.MergeContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Binds MERGE, as a join of the source with the table that keeps the unmatched rows for which there is a clause. */
final class MergeBinder {
    private final Environment environment;
    private final MergeContext syntax;
    private final ChangeTarget target;
    private final FromItem source;

    /** What a clause is for. */
    private enum Rows {
        MATCHED,
        ONLY_IN_SOURCE,
        ONLY_IN_TARGET;

        static Rows of(MergeClauseContext clause) {
            return clause.NOT() == null ? MATCHED : clause.SOURCE() == null ? ONLY_IN_SOURCE : ONLY_IN_TARGET;
        }
    }

    MergeBinder(Environment environment, MergeContext syntax) {
        this.environment = environment;
        this.syntax = syntax;
        this.target = ChangeTarget.of(environment, syntax.target());
        this.source = ChangeBinder.bindTables(List.of(syntax.joinedTable()), environment);
    }

    ChangePlan bind() {
        boolean inserts = has(Rows.ONLY_IN_SOURCE);
        // Its last column is NULL only where the join has padded the source.
        PlanNode marked = inserts
                ? ChangePlan.numbered(source.node())
                : Projections.extend(
                        source.node(),
                        List.of(new Assignment(Column.fresh("in source", DataType.BOOLEAN), Exprs.TRUE)));
        Column mark = marked.columns().getLast();
        JoinForm form = has(Rows.ONLY_IN_TARGET)
                ? inserts ? JoinForm.FULL : JoinForm.LEFT
                : inserts ? JoinForm.RIGHT : JoinForm.INNER;
        FromItem joined = join(form, new FromItem(marked, source.namespace()));

        Expr onlyInSource = Exprs.isNull(target.rowId().ref());
        Expr onlyInTarget = Exprs.isNull(mark.ref());
        var actions = new ArrayList<RowAction>();
        var settled = EnumSet.noneOf(Rows.class);
        for (MergeClauseContext clause : syntax.mergeClause()) {
            Rows rows = Rows.of(clause);
            if (settled.contains(rows)) {
                throw Errors.invalid("No row can reach " + SelectList.describe(clause)
                        + ", since an earlier clause for the same rows has no condition");
            }
            if (clause.condition == null) {
                settled.add(rows);
            }
            actions.add(
                    switch (rows) {
                        case MATCHED ->
                            action(
                                    clause,
                                    Exprs.not(Exprs.or(List.of(onlyInSource, onlyInTarget))),
                                    joined.namespace());
                        case ONLY_IN_SOURCE -> action(clause, onlyInSource, source.namespace());
                        case ONLY_IN_TARGET ->
                            action(clause, onlyInTarget, target.rows().namespace());
                    });
        }
        ChangePlan plan = new ChangePlan(target, joined.node(), actions)
                .beside(source.namespace())
                .onRepeats(ChangePlan.Repeats.FAIL, List.of());
        return inserts ? plan.inOrderOf(mark) : plan;
    }

    private boolean has(Rows rows) {
        return syntax.mergeClause().stream().anyMatch(clause -> Rows.of(clause) == rows);
    }

    private FromItem join(JoinForm form, FromItem right) {
        FromItem left = target.rows();
        Scope scope = Scope.of(environment, left.namespace().beside(right.namespace()), Clause.JOIN);
        var binder = new JoinBinder(form, left, new Correlation(scope), right);
        return syntax.ON() == null
                ? binder.using(Name.listOf(syntax.nameList()))
                : binder.on(scope.bindCondition(syntax.expression(), "ON"));
    }

    private RowAction action(MergeClauseContext clause, Expr applies, Namespace visible) {
        Scope scope = Scope.of(environment, visible, Clause.MERGE);
        // A condition that can fail must not see the rows of other clauses.
        Expr condition = clause.condition == null
                ? applies
                : Exprs.when(applies, scope.bindCondition(clause.condition, "WHEN"), Exprs.FALSE);
        MergeActionContext action = clause.mergeAction();
        boolean isNew = Rows.of(clause) == Rows.ONLY_IN_SOURCE;
        if (isNew ? action.UPDATE() != null || action.DELETE() != null : action.INSERT() != null) {
            throw Errors.invalid(
                    isNew
                            ? "WHEN NOT MATCHED has no row to update or delete"
                            : "Only WHEN NOT MATCHED can insert a row");
        }
        if (action.UPDATE() != null) {
            return action.assignments() == null
                    ? updateAll(clause, condition)
                    : RowAction.update(condition, action.assignments(), target, scope);
        }
        if (action.INSERT() != null) {
            return RowAction.insert(condition, newRow(action, scope));
        }
        if (action.ERROR() != null) {
            Expr message =
                    Literals.text("A row of MERGE into " + target.name() + " meets " + SelectList.describe(clause));
            return RowAction.error(
                    condition,
                    action.expression() == null
                            ? message
                            : Exprs.coalesce(
                                    Conversions.cast(scope.bind(action.expression()), DataType.VARCHAR), message));
        }
        return RowAction.of(condition, action.DELETE() != null ? RowAction.Verb.DELETE : RowAction.Verb.NOTHING);
    }

    private List<Expr> newRow(MergeActionContext action, Scope scope) {
        if (action.DEFAULT() != null) {
            return target.newRow(List.of(), List.of());
        }
        if (action.valuesRow() == null) {
            return target.newRow(sourcePositions(action), sourceValues());
        }
        List<Optional<Expr>> values = action.valuesRow().expressions().expression().stream()
                .map(value -> ChangeTarget.given(value, scope))
                .toList();
        return target.newRow(target.positions(Name.listOf(action.nameList()), values.size()), values);
    }

    /** UPDATE without a list takes the source's columns. */
    private RowAction updateAll(MergeClauseContext clause, Expr condition) {
        if (clause.NOT() != null) {
            throw Errors.invalid("WHEN NOT MATCHED BY SOURCE has no source row, so its UPDATE needs a list after SET");
        }
        List<Integer> positions = sourcePositions(clause.mergeAction());
        List<Expr> row = target.newRow(positions, sourceValues());
        return RowAction.update(
                condition, positions.stream().collect(Collectors.toMap(position -> position, row::get)));
    }

    private List<Integer> sourcePositions(MergeActionContext action) {
        List<String> names = source.namespace().columnNames();
        return target.positions(
                action.NAME_WORD() == null
                        ? List.of()
                        : names.stream().map(name -> new Name(name, false)).toList(),
                names.size());
    }

    private List<Optional<Expr>> sourceValues() {
        return source.namespace().plainColumns().stream()
                .map(column -> Optional.<Expr>of(column.ref()))
                .toList();
    }
}
