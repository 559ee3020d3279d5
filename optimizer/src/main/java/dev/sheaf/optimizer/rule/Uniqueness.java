package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.ColumnRef;
import dev.sheaf.logical.plan.Expr.Literal;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.DependentJoin;
import dev.sheaf.logical.plan.PlanNode.Expand;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Recursion;
import dev.sheaf.logical.plan.PlanNode.Reference;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.PlanNode.SetOperation;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.PlanNode.Transform;
import dev.sheaf.logical.plan.PlanNode.Union;
import dev.sheaf.logical.plan.PlanNode.Unnest;
import dev.sheaf.logical.plan.PlanNode.Values;
import dev.sheaf.logical.plan.PlanNode.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Proves from a plan's shape, never from statistics, that no two rows of a node agree on some columns. */
final class Uniqueness {
    private record SubtreeKey(int ordinal, Set<Column> columns) {}

    private final Plan plan;
    private final Map<SubtreeKey, Boolean> subtreeAnswers = new HashMap<>();

    Uniqueness(Plan plan) {
        this.plan = plan;
    }

    /** Whether no left row can match two right rows. */
    boolean matchesAtMostOnce(Join join) {
        return isUnique(join.right(), with(Set.of(), Equality.between(join)));
    }

    /** With no columns, whether the node has at most one row. Columns that the node lacks are ignored. */
    private boolean isUnique(PlanNode node, Set<Column> columns) {
        return switch (node) {
            case Values values -> values.rows().size() <= 1;
            case Aggregate aggregate -> columns.containsAll(aggregate.keys());
            case Limit limit -> limit.count() <= 1 || isUnique(limit.input(), columns);
            case Filter filter -> isUnique(filter.input(), with(columns, constants(filter.predicate())));
            case Project project -> isUnique(project.input(), sources(columns, Definitions.of(project)));
            case Sort sort -> isUnique(sort.input(), columns);
            case Window window -> isUnique(window.input(), columns) || isNumberedBy(window, columns);
            case Join join -> isUniqueJoin(join, columns);
            case Recursion recursion -> recursion.distinct() && columns.containsAll(recursion.columns());
            case Reference reference -> isUniqueSubtree(reference, columns);
            case Scan _, Expand _, Unnest _, Transform _, Union _, SetOperation _, DependentJoin _ -> false;
        };
    }

    private static boolean isNumberedBy(Window window, Set<Column> columns) {
        return columns.containsAll(window.partitionBy())
                && window.calls().stream()
                        .anyMatch(call -> call.function() == Ranking.ROW_NUMBER && columns.contains(call.column()));
    }

    private boolean isUniqueJoin(Join join, Set<Column> columns) {
        if (join.kind() == Plain.FULL || !isUnique(join.left(), columns)) {
            return false;
        }
        boolean repeatsLeftRows = join.kind() == Plain.INNER || join.kind() == Plain.LEFT;
        return !repeatsLeftRows || isUnique(join.right(), with(columns, Equality.between(join)));
    }

    private boolean isUniqueSubtree(Reference reference, Set<Column> columns) {
        PlanNode subtree = plan.subtrees().get(reference.ordinal()).node();
        var key = new SubtreeKey(
                reference.ordinal(), sources(columns, Definitions.byPosition(reference.columns(), subtree.columns())));
        Boolean answer = subtreeAnswers.get(key);
        if (answer == null) {
            answer = isUnique(subtree, key.columns());
            subtreeAnswers.put(key, answer);
        }
        return answer;
    }

    private static List<Equality> constants(Expr predicate) {
        var constants = new ArrayList<Equality>();
        for (Expr conjunct : Exprs.conjuncts(predicate)) {
            Equality equality = Equality.of(conjunct);
            if (equality != null && equality.right() instanceof Literal) {
                constants.add(equality.flip());
            }
        }
        return constants;
    }

    /** Adds the columns that are the right operands of {@code fixing}, and so have one value. */
    private static Set<Column> with(Set<Column> columns, List<Equality> fixing) {
        var all = new HashSet<>(columns);
        fixing.forEach(equality -> addSource(equality.right(), all));
        return all;
    }

    private static Set<Column> sources(Set<Column> columns, Map<Column, Expr> definitions) {
        var sources = new HashSet<Column>();
        for (Column column : columns) {
            Expr definition = definitions.get(column);
            if (definition != null) {
                addSource(definition, sources);
            }
        }
        return sources;
    }

    private static void addSource(Expr expr, Set<Column> columns) {
        if (expr instanceof ColumnRef(Column column)) {
            columns.add(column);
        } else if (expr instanceof Call call
                && call.operation() instanceof Operation.Cast
                && Casts.isLossless(call.argument(0).type(), call.type())) {
            addSource(call.argument(0), columns);
        }
    }
}
