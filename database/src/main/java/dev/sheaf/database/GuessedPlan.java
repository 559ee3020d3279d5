package dev.sheaf.database;

import dev.sheaf.database.function.UserFunctions;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Tells how far a bound query may rely on a table whose types come from its first rows.
 *
 * @param bindsWithText whether the query would be valid if the field of that number were text
 */
record GuessedPlan(Plan plan, Table guessed, IntPredicate bindsWithText) {
    /** Such a result is held in memory. */
    private static final long MAX_FIRST_ROWS = 100_000;

    /** What must be known of the file before the query gives a row. */
    enum Need {
        /** It streams rows, or must not run twice. */
        SURVEY_FIRST,
        /** It gives no row before its scan has read the whole file anyway. */
        WHOLE_SCAN,
        /**
         * It only shows or counts the first rows that pass a filter, and no later value could change which those are.
         * {@code amount / 2} is not of this kind, since a later fraction would make it another division.
         */
        FIRST_ROWS
    }

    Need need() {
        var nodes = new ArrayList<PlanNode>();
        PlanNode root = plan.roots().getFirst().node();
        plan.subtrees().forEach(subtree -> Nodes.forEachDeep(subtree.node(), nodes::add));
        Nodes.forEachDeep(root, nodes::add);
        List<PlanNode.Scan> scans = nodes.stream()
                .filter(PlanNode.Scan.class::isInstance)
                .map(PlanNode.Scan.class::cast)
                .filter(scan -> scan.table().equals(guessed))
                .toList();
        if (scans.size() != 1 || Nodes.isVolatile(plan) || !nodes.stream().allMatch(GuessedPlan::canRunAgain)) {
            return Need.SURVEY_FIRST;
        }
        if (showsFirstRows(root, scans.getFirst())) {
            return Need.FIRST_ROWS;
        }
        long limits = nodes.stream().filter(PlanNode.Limit.class::isInstance).count();
        return waitsForAllRows(root, limits) ? Need.WHOLE_SCAN : Need.SURVEY_FIRST;
    }

    private static boolean canRunAgain(PlanNode node) {
        boolean readsOutside = node instanceof PlanNode.Scan scan
                && (scan.table().isOneShot() || scan.table().callsApplication());
        return !readsOutside && !(node instanceof PlanNode.Recursion) && !UserFunctions.occurIn(node);
    }

    /** This only saves time: a scan that has not ended by the first row leaves the verdict open. */
    private static boolean waitsForAllRows(PlanNode node, long limitsLeft) {
        return switch (node) {
            case PlanNode.Aggregate _, PlanNode.Sort _ -> limitsLeft == 0;
            case PlanNode.Limit limit -> limit.count() > 0 && waitsForAllRows(limit.input(), limitsLeft - 1);
            case PlanNode.Project project -> waitsForAllRows(project.input(), limitsLeft);
            case PlanNode.Filter filter -> waitsForAllRows(filter.input(), limitsLeft);
            default -> false;
        };
    }

    /** {@code LIMIT 0} asks for nothing but the types, so it gets the certain ones. */
    private boolean showsFirstRows(PlanNode node, PlanNode.Scan scan) {
        return switch (node) {
            case PlanNode.Limit limit ->
                limit.count() > 0 && limit.count() <= MAX_FIRST_ROWS && picksRows(limit.input(), scan);
            case PlanNode.Project project -> onlyShows(project) && showsFirstRows(project.input(), scan);
            case PlanNode.Aggregate aggregate ->
                aggregate.keys().isEmpty()
                        && aggregate.calls().stream().allMatch(GuessedPlan::onlyCounts)
                        && showsFirstRows(aggregate.input(), scan);
            default -> false;
        };
    }

    private boolean picksRows(PlanNode node, PlanNode.Scan scan) {
        return switch (node) {
            case PlanNode.Project project -> onlyShows(project) && picksRows(project.input(), scan);
            case PlanNode.Filter filter ->
                isSteady(filter.predicate())
                        && Exprs.columns(filter.predicate()).stream().allMatch(column -> staysComparable(column, scan))
                        && picksRows(filter.input(), scan);
            default -> node.equals(scan);
        };
    }

    private static boolean onlyShows(PlanNode.Project project) {
        return Nodes.expressions(project).stream()
                .allMatch(value -> value instanceof Expr.ColumnRef || readsOnlyText(value));
    }

    private static boolean onlyCounts(AggregateCall call) {
        return call.function().name().equals("count")
                && !call.distinct()
                && call.filter().equals(Exprs.TRUE)
                && call.arguments().stream().allMatch(Expr.ColumnRef.class::isInstance);
    }

    /** Text stays text. What reads no column may be what binding has made of a type, as {@code typeof} does. */
    private static boolean readsOnlyText(Expr value) {
        Set<Column> columns = Exprs.columns(value);
        return !columns.isEmpty()
                && columns.stream().allMatch(column -> column.type().equals(DataType.VARCHAR))
                && !Exprs.anyMatch(value, Expr.Subquery.class::isInstance);
    }

    /** Whether a condition holds for the same rows if its columns get wider types of the same kind. */
    private static boolean isSteady(Expr condition) {
        if (readsOnlyText(condition) || condition instanceof Expr.ColumnRef) {
            return true;
        }
        return condition instanceof Expr.Call call
                && switch (call.operation()) {
                    case Operation.And _, Operation.Or _, Operation.Not _ ->
                        call.arguments().stream().allMatch(GuessedPlan::isSteady);
                    case Operation.Compare _, Operation.In _, Operation.IsNull _ ->
                        Exprs.columns(call).size() == 1
                                && call.arguments().stream().allMatch(GuessedPlan::isPlainOperand);
                    default -> false;
                };
    }

    private static boolean isPlainOperand(Expr operand) {
        return operand instanceof Expr.Call call
                ? call.operation() instanceof Operation.Cast
                        && call.type().isNumeric()
                        && call.argument(0) instanceof Expr.ColumnRef
                : operand instanceof Expr.ColumnRef || operand instanceof Expr.Literal;
    }

    /** Should a column turn to text, {@code ref > 5} is an error and no other answer, but {@code ref > '5'} is one. */
    private boolean staysComparable(Column column, PlanNode.Scan scan) {
        int position = scan.columns().indexOf(column);
        return column.type().equals(DataType.VARCHAR)
                || (position >= 0 && !bindsWithText.test(scan.fields().get(position)));
    }
}
