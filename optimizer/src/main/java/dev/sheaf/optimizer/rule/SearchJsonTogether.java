package dev.sheaf.optimizer.rule;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.scalar.json.JsonSearching;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Computes the arguments of aggregates that search JSON in the projection that searches it for their keys, so that
 * {@code SELECT j ->> 'a', max(j ->> 'b') ... GROUP BY 1} parses {@code j} once.
 */
public final class SearchJsonTogether {
    private SearchJsonTogether() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> Nodes.transformUp(top, SearchJsonTogether::rewrite));
    }

    private static PlanNode rewrite(PlanNode node) {
        if (!(node
                        instanceof
                        PlanNode.Aggregate(PlanNode.Project keys, List<Column> grouped, List<AggregateCall> calls))
                || Nodes.expressions(keys).stream().noneMatch(SearchJsonTogether::searches)) {
            return node;
        }
        Set<Column> passed = Set.copyOf(keys.input().columns());
        var assignments = new ArrayList<>(keys.assignments());
        UnaryOperator<Expr> moved = argument -> {
            if (!searches(argument) || !passed.containsAll(Exprs.columns(argument)) || Exprs.isVolatile(argument)) {
                return argument;
            }
            assignments.add(new Assignment(Column.fresh("json", argument.type()), argument));
            return assignments.getLast().column().ref();
        };
        // The arguments of a call with a filter are computed only for the rows that pass it.
        List<AggregateCall> rewritten = calls.stream()
                .map(call -> call.filter().equals(Exprs.TRUE) ? call.mapExpressions(moved) : call)
                .toList();
        return rewritten.equals(calls)
                ? node
                : new PlanNode.Aggregate(
                        new PlanNode.Project(keys.input(), List.copyOf(assignments)), grouped, rewritten);
    }

    private static boolean searches(Expr expr) {
        return Exprs.anyMatch(
                expr,
                part -> part instanceof Expr.Call call
                        && call.operation() instanceof Operation.Invoke(ScalarFunction function)
                        && JsonSearching.isSearch(function));
    }
}
