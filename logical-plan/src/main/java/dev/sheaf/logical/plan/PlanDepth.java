package dev.sheaf.logical.plan;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.limit.DeepStack;
import java.util.ArrayList;
import java.util.List;

/**
 * Refuses a plan that is too deep for the recursive passes, whichever front end built it.
 *
 * <p>A node counts one level and the depth of its deepest expression, on top of its deepest input. The expressions of
 * stacked nodes add up because the optimizer may merge them into one.
 */
public final class PlanDepth {
    public static final int MAX_LEVELS = 10_000;

    private final List<Integer> subtreeHeights = new ArrayList<>();

    private PlanDepth() {}

    public static void check(Plan plan) {
        var _ = new PlanDepth().height(plan, 0);
    }

    /** Refuses {@code levels} beyond the limit, and otherwise makes room on the stack for them. */
    public static int reach(int levels) {
        if (levels > MAX_LEVELS) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The plan is nested too deeply: the limit is " + MAX_LEVELS + " levels of operators and calls");
        }
        DeepStack.require(levels);
        return levels;
    }

    private int height(Plan plan, int depth) {
        plan.subtrees().forEach(subtree -> subtreeHeights.add(height(subtree.node(), depth)));
        int height = 0;
        for (Plan.Root root : plan.roots()) {
            height = Math.max(height, height(root.node(), depth));
        }
        return height;
    }

    /** {@code depth} is that of this walk, which must itself stay within the stack. */
    private int height(PlanNode node, int depth) {
        int below = reach(depth + 1);
        int inputs = switch (node) {
            case PlanNode.Reference reference -> subtreeHeights.get(reference.ordinal());
            case PlanNode.Recursion recursion -> new PlanDepth().height(recursion.step(), below);
            default -> 0;
        };
        for (PlanNode input : Nodes.inputs(node)) {
            inputs = Math.max(inputs, height(input, below));
        }
        return reach(1 + inputs + height(Nodes.expressions(node), below));
    }

    private int height(List<Expr> exprs, int depth) {
        int height = 0;
        for (Expr expr : exprs) {
            if (expr instanceof Expr.Subquery subquery) {
                height = Math.max(height, 1 + height(subquery.query(), depth));
            }
            if (!Exprs.children(expr).isEmpty()) {
                height = Math.max(height, 1 + height(Exprs.children(expr), reach(depth + 1)));
            }
        }
        return height;
    }
}
