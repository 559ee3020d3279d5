package dev.sheaf.database;

import dev.sheaf.database.admission.PreparedPlan;
import dev.sheaf.database.result.BufferedStream;
import dev.sheaf.database.result.Cancellation;
import dev.sheaf.database.result.OpenOutputs;
import dev.sheaf.database.result.Outcome;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.settings.SessionSettings;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.ExplainedPlan;
import dev.sheaf.optimizer.PlannerOptions;
import dev.sheaf.optimizer.QueryPlanner;
import dev.sheaf.optimizer.RewrittenPlan;
import dev.sheaf.physical.operator.TasksExec;
import dev.sheaf.physical.runtime.Execution;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.physical.runtime.PhysicalPlan;
import dev.sheaf.physical.runtime.ResultStream;
import dev.sheaf.storage.AllowedPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans and starts a session's queries, under its settings, on its database's resources. Thread-safe. */
final class QueryRunner implements AutoCloseable {
    private final Resources resources;
    private final SessionSettings settings;
    private final OpenOutputs outputs;
    private final Set<DoubleSupplier> running = ConcurrentHashMap.newKeySet();
    private volatile Set<String> skippedRules = Set.of();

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

    /** Keeps the tables in memory of the snapshot that it covers readable, even if they are changed or dropped. */
    Reclaimer.Guard guardTables() {
        return budget().reclaimer().guard();
    }

    /** Makes {@code guard} last until the queries among {@code outcomes} have ended. */
    static <T extends Outcome> List<T> extend(Reclaimer.Guard guard, List<T> outcomes) {
        for (Outcome outcome : outcomes) {
            if (outcome instanceof QueryOutput rows) {
                rows.whenEnded(guard.retain()::close);
            }
        }
        return outcomes;
    }

    /** Starts a plan of one root. */
    QueryOutput start(Plan plan, Cancellation cancellation) {
        return startAll(plan, options(), cancellation).getFirst();
    }

    /** Starts a plan of any number of roots, at once and by itself, and gives an output for each. */
    List<QueryOutput> startAll(Plan plan, PlannerOptions options, Cancellation cancellation) {
        cancellation.check();
        return outputsOf(plan, resources.start(new PreparedPlan(RewrittenPlan.of(plan, options))), cancellation);
    }

    private List<QueryOutput> outputsOf(Plan plan, Execution execution, Cancellation cancellation) {
        DoubleSupplier progress = execution::progress;
        running.add(progress);
        execution.whenEnded(() -> running.remove(progress));
        return IntStream.range(0, plan.roots().size())
                .mapToObj(root -> track(plan.roots().get(root), execution.result(root), cancellation))
                .toList();
    }

    /** Makes {@code rows} a result of the session, whose {@link #progress} includes it until it ends. */
    QueryOutput track(Plan.Root query, ResultStream rows, Cancellation cancellation, DoubleSupplier progress) {
        QueryOutput output = track(query, rows, cancellation);
        running.add(progress);
        output.whenEnded(() -> running.remove(progress));
        return output;
    }

    private QueryOutput track(Plan.Root query, ResultStream rows, Cancellation cancellation) {
        return outputs.track(
                new QueryOutput(query.fields(), rows, setting(Setting.TIME_ZONE), OptionalLong.empty()), cancellation);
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

    ExplainedPlan explain(Plan plan) {
        return QueryPlanner.explain(RewrittenPlan.of(plan, options()));
    }

    /** Runs a plan, discards its rows, and describes what its operators did. */
    String analyze(Plan plan, Cancellation cancellation) {
        return analyze(plan, cancellation, _ -> {});
    }

    /** As {@link #analyze(Plan, Cancellation)}, but {@code consumer} sees the rows. */
    String analyze(Plan plan, Cancellation cancellation, Consumer<Batch> consumer) {
        cancellation.check();
        var queries = RewrittenPlan.of(plan, options());
        ExplainedPlan explained = QueryPlanner.explain(queries);
        Execution execution = resources.start(explained.physical(), QueryPlanner.replanner(queries));
        List<QueryOutput> results = outputsOf(plan, execution, cancellation);
        try {
            for (QueryOutput output : results) {
                output.forEach(consumer);
            }
        } finally {
            results.forEach(QueryOutput::close);
        }
        return explained.withCosts(execution.explainAnalyze());
    }

    /** As {@link PlanRunner#rows}. It stops when the {@linkplain #guard guarded} work that it is part of does. */
    List<List<Scalar>> rows(Plan plan) {
        var rows = new ArrayList<List<Scalar>>();
        List<Field> fields = plan.roots().getFirst().fields();
        forEach(plan, batch -> {
            for (int row = 0; row < batch.count(); row++) {
                var values = new ArrayList<Scalar>();
                for (int i = 0; i < batch.columns().length; i++) {
                    values.add(batch.column(i).get(row, fields.get(i).type()));
                }
                rows.add(values);
            }
        });
        return rows;
    }

    /** Lends all rows of a table, on the terms of {@link #rows}. */
    void scan(Table table, Consumer<Batch> consumer) {
        List<Field> fields = table.fields();
        var scan = new PlanNode.Scan(
                table,
                IntStream.range(0, fields.size()).boxed().toList(),
                fields.stream()
                        .map(field -> Column.fresh(field.name(), field.type()))
                        .toList());
        forEach(
                new Plan(
                        List.of(),
                        List.of(new Plan.Root(
                                scan, fields.stream().map(Field::name).toList()))),
                consumer);
    }

    /** Lends the batches of a plan, on the terms of {@link #rows}. */
    void forEach(Plan plan, Consumer<Batch> consumer) {
        try (QueryOutput output = start(plan, new Cancellation())) {
            output.control().checkWhileReading(Checkpoint.including(() -> {}));
            output.forEach(consumer);
        }
    }

    /** Runs numbered tasks on the workers. They have all stopped when it returns or throws. */
    void runTasks(int count, IntConsumer task) {
        var plan = new PhysicalPlan(List.of(), List.of(new TasksExec(count, task)));
        try (Execution execution = resources.start(plan, _ -> null);
                QueryOutput output =
                        outputs.track(new QueryOutput(List.of(), execution.result(0)), new Cancellation())) {
            var _ = output.next();
        }
    }

    /** Runs a query to its end, and gives its rows again, from memory. */
    QueryOutput buffer(QueryOutput output) {
        BufferedStream rows = BufferedStream.drain(output, budget().reservation("A result in the middle of a script"));
        return track(new QueryOutput(output.fields(), rows, output.zone(), output.changedRows()));
    }

    /** Makes rows that are all there a result of the session. */
    QueryOutput track(QueryOutput buffered) {
        return outputs.track(buffered, new Cancellation());
    }

    <T> T setting(Setting<T> setting) {
        return settings.get(setting);
    }

    /** The session's {@code allowed_paths} at any later time. It keeps no more of the session alive than its settings. */
    Supplier<AllowedPaths> rights() {
        SessionSettings own = settings;
        return () -> own.get(Setting.ALLOWED_PATHS);
    }

    OptionalDouble progress() {
        return running.stream().mapToDouble(DoubleSupplier::getAsDouble).average();
    }

    void checkOpen() {
        outputs.checkOpen();
    }

    @Override
    public void close() {
        outputs.close();
    }
}
