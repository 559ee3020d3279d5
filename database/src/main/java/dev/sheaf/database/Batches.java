package dev.sheaf.database;

import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.optimizer.PlannerOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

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
        for (int position = 0; position < plans.length; position++) {
            try {
                cancellation.check();
                plans[position] = runner.guard(cancellation, queries.get(position));
                bound.add(position);
            } catch (SheafException e) {
                outputs[position] = new QueryOutput(e);
            }
        }
        if (!bound.isEmpty()) {
            start(plans, bound, starter, outputs);
        }
        return Arrays.asList(outputs);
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
