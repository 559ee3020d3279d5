package dev.sheaf.database;

import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Operations;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanDepth;
import dev.sheaf.optimizer.PlannerOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Starts several queries as one plan, so that one that fails to bind or to plan gets a failed output and spoils no other. */
record Batches(QueryRunner runner, Cancellation cancellation) {
    /** Starts a plan whose roots are the queries at {@code positions} of the batch, or throws and starts none. */
    @FunctionalInterface
    interface Starter {
        List<QueryOutput> start(Plan plan, List<Integer> positions);
    }

    /** Starts them at once, and with no other queries. */
    List<QueryOutput> start(List<? extends Supplier<Plan>> queries, PlannerOptions options) {
        return start(queries, (plan, _) -> runner.startAll(plan, options, cancellation));
    }

    List<QueryOutput> start(List<? extends Supplier<Plan>> queries, Starter starter) {
        var outputs = new QueryOutput[queries.size()];
        var plans = new Plan[queries.size()];
        var bound = new ArrayList<Integer>();
        var inTurn = new ArrayList<Integer>();
        for (int position = 0; position < plans.length; position++) {
            try {
                cancellation.check();
                Plan plan = runner.guard(cancellation, queries.get(position));
                if (plans.length > 1 && runner.guard(cancellation, () -> usesSequence(plan))) {
                    inTurn.add(position);
                }
                plans[position] = plan;
                bound.add(position);
            } catch (SheafException e) {
                outputs[position] = new QueryOutput(e);
            }
        }
        // Each must see what those before it have drawn, but a cached frame's values are drawn once for all its
        // readers.
        inTurn.removeIf(position -> sharesSubtree(position, plans, bound));
        for (int position : inTurn.subList(0, Math.max(inTurn.size() - 1, 0))) {
            start(plans, List.of(position), starter, outputs);
            outputs[position] = finished(outputs[position]);
            bound.removeIf(other -> other == position);
        }
        if (!bound.isEmpty()) {
            start(plans, bound, starter, outputs);
        }
        return Arrays.asList(outputs);
    }

    @SuppressWarnings("ReferenceEquality") // Plans share a subtree by holding the same one.
    private static boolean sharesSubtree(int position, Plan[] plans, List<Integer> bound) {
        return bound.stream()
                .filter(other -> other != position)
                .flatMap(other -> plans[other].subtrees().stream())
                .anyMatch(theirs -> plans[position].subtrees().stream().anyMatch(own -> own == theirs));
    }

    private static boolean usesSequence(Plan plan) {
        PlanDepth.check(plan);
        var expressions = new ArrayList<Expr>();
        Stream.concat(
                        plan.subtrees().stream().map(Plan.Subtree::node),
                        plan.roots().stream().map(Plan.Root::node))
                .filter(Nodes::isVolatile)
                .forEach(top -> Nodes.forEachDeep(top, node -> expressions.addAll(Nodes.expressions(node))));
        return expressions.stream()
                .anyMatch(expression -> Exprs.anyMatch(
                        expression,
                        part -> part instanceof Expr.Call call && Operations.countsCalls(call.operation())));
    }

    private QueryOutput finished(QueryOutput running) {
        try (running) {
            return runner.buffer(running);
        } catch (SheafException e) {
            return new QueryOutput(e);
        }
    }

    /** If the plans fail as a whole, halving finds the culprit while the rest still share much of their work. */
    private void start(Plan[] plans, List<Integer> positions, Starter starter, QueryOutput[] outputs) {
        try {
            List<Plan> chosen =
                    positions.stream().map(position -> plans[position]).toList();
            Iterator<QueryOutput> started = runner.guard(
                            cancellation, () -> starter.start(Plan.batch(chosen), positions))
                    .iterator();
            positions.forEach(position -> outputs[position] = started.next());
        } catch (SheafException e) {
            int middle = positions.size() / 2;
            if (middle == 0) {
                outputs[positions.getFirst()] = new QueryOutput(e);
            } else {
                start(plans, positions.subList(0, middle), starter, outputs);
                start(plans, positions.subList(middle, positions.size()), starter, outputs);
            }
        }
    }
}
