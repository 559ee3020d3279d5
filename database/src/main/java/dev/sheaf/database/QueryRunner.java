package dev.sheaf.database;

import dev.sheaf.database.result.BufferedStream;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.OpenOutputs;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.settings.SessionSettings;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.optimizer.PlannerOptions;
import dev.sheaf.optimizer.QueryPlanner;
import dev.sheaf.physical.runtime.Execution;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.physical.runtime.PhysicalPlan;
import dev.sheaf.sql.Binder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans and starts a session's queries, under its settings, on its database's resources. Thread-safe. */
final class QueryRunner implements AutoCloseable {
    private final Resources resources;
    private final SessionSettings settings;
    private final OpenOutputs outputs;
    private final Set<Execution> executions = ConcurrentHashMap.newKeySet();
    private volatile Set<String> skippedRules = Set.of();

    /** An execution, and an output for each root of its plan. */
    private record Started(Execution execution, List<QueryOutput> outputs) {}

    QueryRunner(Resources resources, SessionSettings settings) {
        this.resources = resources;
        this.settings = settings;
        this.outputs = new OpenOutputs(resources.deadlines());
    }

    MemoryBudget budget() {
        return resources.budget();
    }

    void skipRules(Set<String> rules) {
        skippedRules = Set.copyOf(rules);
    }

    /** Does work on the application's thread, such as planning, which stops if it is cancelled or the session closes. */
    <T extends @Nullable Object> T guard(Cancellation cancellation, Supplier<T> work) {
        return Failures.guard(
                () -> {
                    checkOpen();
                    cancellation.check();
                },
                work);
    }

    /** Starts a plan of one root. */
    QueryOutput start(Plan plan, Cancellation cancellation) {
        return launch(plan, options(), cancellation).outputs().getFirst();
    }

    /** Starts the queries as one plan. One that fails to bind or to plan gets a failed output, and spoils no other. */
    List<QueryOutput> startAll(List<Query> queries, Binder binder, Cancellation cancellation) {
        return startAll(queries, binder, options(), cancellation);
    }

    List<QueryOutput> startAll(List<Query> queries, Binder binder, PlannerOptions options, Cancellation cancellation) {
        var results = new QueryOutput[queries.size()];
        Map<Integer, Plan> bound = new LinkedHashMap<>();
        for (int position = 0; position < results.length; position++) {
            Query query = queries.get(position);
            try {
                cancellation.check();
                bound.put(position, guard(cancellation, () -> query.bind(binder)));
            } catch (SheafException e) {
                results[position] = new QueryOutput(e);
            }
        }
        var started = startTogether(List.copyOf(bound.values()), options, cancellation)
                .iterator();
        bound.keySet().forEach(position -> results[position] = started.next());
        return Arrays.asList(results);
    }

    /** If the plans fail as a whole, halving finds the culprit while the rest still share much of their work. */
    List<QueryOutput> startTogether(List<Plan> plans, PlannerOptions options, Cancellation cancellation) {
        try {
            return plans.isEmpty()
                    ? List.of()
                    : guard(cancellation, () -> launch(Plan.batch(plans), options, cancellation))
                            .outputs();
        } catch (SheafException e) {
            if (plans.size() == 1) {
                return List.of(new QueryOutput(e));
            }
            int middle = plans.size() / 2;
            var halves = new ArrayList<>(startTogether(plans.subList(0, middle), options, cancellation));
            halves.addAll(startTogether(plans.subList(middle, plans.size()), options, cancellation));
            return halves;
        }
    }

    private Started launch(Plan plan, PlannerOptions options, Cancellation cancellation) {
        cancellation.check();
        PhysicalPlan physical = QueryPlanner.plan(plan, options);
        synchronized (this) {
            checkOpen();
            var execution = resources.start(physical);
            executions.add(execution);
            execution.whenEnded(() -> executions.remove(execution));
            var results = new ArrayList<QueryOutput>();
            for (Plan.Root root : plan.roots()) {
                var output = new QueryOutput(root.fields(), execution.result(results.size()));
                results.add(outputs.track(output, cancellation));
            }
            return new Started(execution, results);
        }
    }

    PhysicalPlan plan(Plan plan) {
        return QueryPlanner.plan(plan, options());
    }

    PlannerOptions options() {
        return new PlannerOptions(
                settings.get(Setting.PRUNING),
                settings.get(Setting.AGGREGATE_DYNAMIC_FILTER),
                settings.get(Setting.TOPK_DYNAMIC_FILTER),
                settings.get(Setting.JOIN_DYNAMIC_FILTER),
                settings.get(Setting.SHARING),
                skippedRules,
                false);
    }

    String explain(Plan plan) {
        return plan(plan).explain();
    }

    /** Runs a plan, discards its rows, and describes what its operators did. */
    String analyze(Plan plan, Cancellation cancellation) {
        Started started = launch(plan, options(), cancellation);
        try {
            for (QueryOutput output : started.outputs()) {
                while (output.peek() != null) {
                    output.next();
                }
            }
        } finally {
            started.outputs().forEach(QueryOutput::close);
        }
        return started.execution().explainAnalyze();
    }

    /** Runs a query to its end, and gives its rows again, from memory. */
    QueryOutput buffer(QueryOutput output) {
        BufferedStream rows = BufferedStream.drain(output, budget().reservation("A result in the middle of a script"));
        return outputs.track(new QueryOutput(output.fields(), rows), new Cancellation());
    }

    <T> T setting(Setting<T> setting) {
        return settings.get(setting);
    }

    OptionalDouble progress() {
        return executions.stream().mapToDouble(Execution::progress).average();
    }

    void checkOpen() {
        outputs.checkOpen();
    }

    @Override
    public synchronized void close() {
        outputs.close();
    }
}
