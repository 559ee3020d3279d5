package dev.sheaf.optimizer.subtree;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.LoopInput;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import java.util.List;
import java.util.function.UnaryOperator;

/** Optimizes the step of each recursion, as the plan of its own that it is. */
public final class RecursionSteps {
    /**
     * The size that the working table is taken to have, which is all its iterations together. A join builds its hash
     * table on anything smaller, once. A larger table is scanned in each iteration, under the working table's filters.
     */
    public static final double WORKING_ROWS = 1 << 20;

    private RecursionSteps() {}

    public static Plan apply(Plan plan, UnaryOperator<Plan> optimizer) {
        var estimator = new Estimator(plan);
        return plan.mapNodes(top -> Nodes.transformUp(top, node -> {
            if (!(node
                    instanceof
                    PlanNode.Recursion(List<PlanNode> inputs, Plan step, boolean distinct, List<Column> columns))) {
                return node;
            }
            Plan sized = LoopInput.replaceScans(step, (input, read) -> {
                double rows = input.slot() == LoopInput.WORKING_TABLE
                        ? WORKING_ROWS
                        : estimator.rows(inputs.get(input.slot()));
                return LoopInput.scan(input.name(), input.slot(), read, rows);
            });
            return new PlanNode.Recursion(inputs, optimizer.apply(sized), distinct, columns);
        }));
    }
}
