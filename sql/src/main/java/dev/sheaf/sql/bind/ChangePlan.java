package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.RowOrder;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.logical.statement.ChangeLayout;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.bind.RowAction.Verb;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.ReturningContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the query of an INSERT, an UPDATE, a DELETE or a MERGE, in the {@link ChangeLayout} that the writer takes. All are one
 * thing here: candidate rows, which may carry a row of the table, and a list of actions of which each row takes one or none.
 *
 * <p>The query chooses the action, sorts, computes the new values, then the computed columns, and last the checks and the
 * RETURNING list. So whatever can fail does so before the table has changed.
 */
final class ChangePlan {
    private final ChangeTarget target;
    private final List<RowAction> actions;
    private PlanNode node;

    /** The number of each row's action, or null if there is only one. */
    private @Nullable Column chosen;

    private Namespace others = Namespace.EMPTY;
    private @Nullable Column place;
    private List<Column> keyNumbers = List.of();
    private Repeats repeats = Repeats.IMPOSSIBLE;

    /** What becomes of a candidate that meets the same row of the table, or has the same key, as an earlier one. */
    enum Repeats {
        IMPOSSIBLE,
        SKIP,
        FAIL
    }

    ChangePlan(ChangeTarget target, PlanNode candidates, List<RowAction> actions) {
        this.target = target;
        this.node = candidates;
        this.actions = actions;
    }

    /** The rows with a last column that numbers them in their order, which a join would lose. */
    static PlanNode numbered(PlanNode rows) {
        RowOrder order = RowOrder.of(rows);
        var number = new WindowCall(Column.fresh("place", DataType.BIGINT), Ranking.ROW_NUMBER);
        return new PlanNode.Window(order.node(), List.of(), order.keys(), List.of(number));
    }

    /** Lets RETURNING read further tables among the candidates. */
    ChangePlan beside(Namespace tables) {
        others = tables;
        return this;
    }

    /** New rows are added in the order of this column. */
    ChangePlan inOrderOf(Column column) {
        place = column;
        return this;
    }

    ChangePlan onRepeats(Repeats policy, List<Column> numbersOfKeys) {
        repeats = policy;
        keyNumbers = numbersOfKeys;
        return this;
    }

    Statement.ChangeRows bind(@Nullable ReturningContext returning) {
        boolean writes = does(Verb.INSERT) || does(Verb.UPDATE);
        boolean changesOldRows = does(Verb.UPDATE) || does(Verb.DELETE);
        chooseAction();
        List<SortKey> order = order(changesOldRows);
        // Sorting early makes sequences count in the rows' order, but a subquery above the sort would undo it.
        boolean sortsLast = actions.stream().anyMatch(ChangePlan::hasSubquery)
                || (returning != null
                        && !Syntax.all(returning, QueryContext.class).isEmpty());
        node = sortsLast ? node : sorted(node, order);

        List<Column> row = newValues(writes);
        Expr violation = violation(row, writes);
        SelectList result = returning == null ? new SelectList(List.of(), List.of()) : result(returning, row);

        var output = new Projection();
        if (writes) {
            row.forEach(column -> output.add(column.name(), column.ref()));
        }
        var layout = new ChangeLayout(
                writes,
                changesOldRows ? append(output, "row id", target.rowId().ref()) : ChangeLayout.ABSENT,
                writes && does(Verb.DELETE) ? append(output, "deletes", takes(Verb.DELETE)) : ChangeLayout.ABSENT,
                violation == null ? ChangeLayout.ABSENT : append(output, "violation", violation),
                keyNumbers.stream()
                        .map(key -> append(output, key.name(), key.ref()))
                        .toList(),
                repeats == Repeats.SKIP,
                result.items().stream()
                        .map(item -> append(output, item.name(), item.value()))
                        .toList());
        List<Column> columns =
                output.assignments().stream().map(Assignment::column).toList();
        var names = new ArrayList<>(columns.stream().map(Column::name).toList());
        for (int i = 0; writes && i < row.size(); i++) {
            names.set(i, target.columns().get(i).name());
        }
        for (int i = 0; i < layout.returned().size(); i++) {
            names.set(layout.returned().get(i), result.names().get(i));
        }
        boolean losesOrder =
                sortsLast || output.assignments().stream().anyMatch(each -> Subqueries.occurIn(each.value()));
        if (losesOrder) {
            order.forEach(
                    key -> output.columnFor(key.column().name(), key.column().ref()));
        }
        PlanNode top = losesOrder ? Projections.select(sorted(output.over(node), order), columns) : output.over(node);
        Plan plan = target.environment().binding().plan(new Plan.Root(top, names));
        return new Statement.ChangeRows(target.name(), plan, layout, assignedColumns());
    }

    private boolean does(Verb verb) {
        return actions.stream().anyMatch(action -> action.verb() == verb);
    }

    private static boolean hasSubquery(RowAction action) {
        return !action.inputs().isEmpty()
                || Subqueries.occurIn(action.message())
                || action.values().values().stream().anyMatch(Subqueries::occurIn);
    }

    /** Keeps the rows that take an action. */
    private void chooseAction() {
        if (actions.size() == 1) {
            RowAction only = actions.getFirst();
            node = Projections.filter(node, List.of(only.verb() == Verb.NOTHING ? Exprs.FALSE : only.condition()));
            return;
        }
        List<Choices.Branch> branches = IntStream.range(0, actions.size())
                .mapToObj(i -> new Choices.Branch(
                        actions.get(i).condition(),
                        actions.get(i).verb() == Verb.NOTHING ? Exprs.nullOf(DataType.BIGINT) : Exprs.bigint(i)))
                .toList();
        Projection projection = Projection.keeping(node.columns());
        chosen = projection.add("action", Choices.caseWhen(branches, Exprs.nullOf(DataType.BIGINT)));
        node = new PlanNode.Filter(projection.over(node), Exprs.not(Exprs.isNull(chosen.ref())));
    }

    private Expr takes(int action) {
        return chosen == null ? Exprs.TRUE : Exprs.compare(Comparison.EQUAL, chosen.ref(), Exprs.bigint(action));
    }

    private Expr takes(Verb verb) {
        return Exprs.or(IntStream.range(0, actions.size())
                .filter(i -> actions.get(i).verb() == verb)
                .mapToObj(this::takes)
                .toList());
    }

    /** For each row, what {@code part} gives for its action, or else {@code otherwise}. */
    private Expr byAction(Function<RowAction, @Nullable Expr> part, Supplier<Expr> otherwise) {
        var branches = new ArrayList<Choices.Branch>();
        for (int i = 0; i < actions.size(); i++) {
            Expr value = part.apply(actions.get(i));
            if (value != null) {
                branches.add(new Choices.Branch(takes(i), value));
            }
        }
        if (branches.isEmpty()) {
            return otherwise.get();
        }
        return chosen == null ? branches.getFirst().result() : Choices.caseWhen(branches, otherwise.get());
    }

    private List<SortKey> order(boolean changesOldRows) {
        var columns = new ArrayList<Column>();
        if (does(Verb.UPDATE) || (changesOldRows && repeats != Repeats.IMPOSSIBLE)) {
            columns.add(target.rowId());
        }
        if (place != null) {
            columns.add(place);
        }
        return columns.stream().map(column -> new SortKey(column, false, false)).toList();
    }

    private static PlanNode sorted(PlanNode rows, List<SortKey> order) {
        return order.isEmpty() ? rows : new PlanNode.Sort(rows, order);
    }

    /** The row as it is written, or as it was if it is deleted. */
    private List<Column> newValues(boolean writes) {
        var inputs = new ArrayList<Assignment>();
        for (int i = 0; i < actions.size(); i++) {
            for (Assignment input : actions.get(i).inputs()) {
                inputs.add(new Assignment(input.column(), Exprs.when(takes(i), input.value())));
            }
        }
        node = Projections.extend(node, inputs);
        Projection projection = Projection.keeping(node.columns());
        var row = new ArrayList<Column>();
        for (ColumnDefinition column : target.columns()) {
            int position = row.size();
            Expr value = byAction(
                    action -> action.values().get(position),
                    () -> target.rows().node().columns().get(position).ref());
            row.add(value instanceof Expr.ColumnRef(Column kept) ? kept : projection.add(column.name(), value));
        }
        var values = new FromItem(projection.over(node), target.namespaceOf(row));
        FromItem whole = writes ? target.expressions().compute(target.definition(), values) : values;
        node = whole.node();
        return whole.namespace().plainColumns();
    }

    /** Why a row must fail the statement, or null if none can. */
    private @Nullable Expr violation(List<Column> row, boolean writes) {
        Expr none = Exprs.nullOf(DataType.VARCHAR);
        List<Choices.Branch> checks =
                writes ? target.expressions().violations(target.definition(), target.namespaceOf(row)) : List.of();
        if (checks.isEmpty() && !does(Verb.ERROR)) {
            return null;
        }
        return byAction(
                action -> action.verb() == Verb.ERROR || action.verb() == Verb.DELETE ? action.message() : null,
                () -> checks.isEmpty() ? none : Choices.caseWhen(checks, none));
    }

    /** A star and a bare name mean the table's own columns first. */
    private SelectList result(ReturningContext syntax, List<Column> row) {
        Projection projection = Projection.keeping(node.columns());
        Expr verb = byAction(action -> Literals.text(action.verb().name()), () -> Literals.text(""));
        var synonyms = new ArrayList<>(others.columns());
        synonyms.add(new Namespace.Entry("", "merge_action", projection.add("merge_action", verb)));
        node = projection.over(node);
        Namespace own = target.namespaceOf(row);
        var namespace = new Namespace(own.columns(), own.beside(others).tables(), synonyms);
        return SelectList.bind(
                syntax.selectItems().selectItem(), Scope.of(target.environment(), namespace, Clause.RETURNING));
    }

    private static int append(Projection output, String name, Expr value) {
        output.add(name, value);
        return output.size() - 1;
    }

    private Set<String> assignedColumns() {
        return IntStream.range(0, target.columns().size())
                .filter(position -> target.columns().get(position).origin() == ColumnDefinition.Origin.COMPUTED
                        || actions.stream()
                                .anyMatch(action -> action.verb() == Verb.UPDATE
                                        && action.values().containsKey(position)))
                .mapToObj(position -> target.columns().get(position).name())
                .collect(Collectors.toUnmodifiableSet());
    }
}
