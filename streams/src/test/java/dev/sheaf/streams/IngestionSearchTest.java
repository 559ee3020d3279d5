package dev.sheaf.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.Optimizer;
import dev.sheaf.optimizer.sharing.IngestionPlan;
import dev.sheaf.optimizer.sharing.IngestionSearch;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The candidates for real summaries' plans, over estimated rows. */
class IngestionSearchTest {
    private static final Layout STREAM = new Layout(
            "m",
            List.of(
                    new Field("ts", DataType.TIMESTAMP),
                    new Field("series", DataType.INTEGER),
                    new Field("value", DataType.DOUBLE)),
            0);

    @Test
    void sixSeriesShareOneScanThatIsChargedOnce() {
        IngestionSearch search = search(6, 6, false, List.of(summary(10, "kll"), summary(60, "ddsketch")));
        assertThat(scans(search.separate())).containsExactly("10s [0] 60", "60s [1] 360");
        assertThat(scans(search.shared())).containsExactly("10s [0, 1] 60");
        assertThat(search.cheapest().plan()).isEqualTo(search.shared().plan());
        assertThat(search.shared().objective()).isLessThan(search.separate().objective());

        // The second reader adds its overhead to the scan, but none of the rows' cost.
        double alone = search.separate().plan().runs().getFirst().scanCost();
        IngestionPlan.Run shared = search.shared().plan().runs().getFirst();
        assertThat(shared.scanCost() - alone).isCloseTo(5000.0 / 10 + 6 * 0.05, withinPercentage(1e-6));
        assertThat(shared.openWindowsCost()).isPositive();
        assertThat(search.separate().plan().runs()).allMatch(run -> run.openWindowsCost() == 0);
        assertObjectivesAreCosts(search);
    }

    @Test
    void oneRefreshWindowIsAlwaysOneRun() {
        IngestionSearch search =
                search(6, 6, false, List.of(summary(10, "kll"), summary(60, "sum"), summary(10, "max")));
        assertThat(scans(search.separate())).containsExactly("10s [0, 2] 60", "60s [1] 360");
    }

    @Test
    void aWindowOfManyGroupsIsNotKeptOpen() {
        IngestionSearch search = search(1000, 1e6, false, List.of(summary(1, "sum"), summary(3600, "kll")));
        assertThat(scans(search.cheapest())).containsExactly("1s [0] 1000", "3600s [1] 3600000");
    }

    @Test
    void heldRowsAreChargedOnlyWhereNothingElseKeepsThem() {
        List<IngestionSearch.Reader> readers = List.of(summary(10, "sum"), summary(60, "sum"));
        assertThat(search(6, 6, false, readers).separate().plan().heldRowsCost())
                .isZero();
        IngestionSearch holding = search(6, 6, true, readers);
        assertThat(holding.separate().plan().heldRowsCost())
                .isPositive()
                .isCloseTo(6 * holding.shared().plan().heldRowsCost(), withinPercentage(1e-6));
    }

    @Test
    void theObjectiveIsThePlansCostAndNeverAboveEitherCandidate() {
        int mixed = 0;
        for (int seed = 0; seed < 40; seed++) {
            var random = new Random(seed);
            List<IngestionSearch.Reader> readers = Stream.generate(
                            () -> summary(1 << random.nextInt(14), random.nextBoolean() ? "kll" : "sum"))
                    .limit(2 + random.nextInt(7))
                    .toList();
            IngestionSearch search =
                    search(1 << random.nextInt(14), 1 << random.nextInt(16), random.nextBoolean(), readers);
            assertObjectivesAreCosts(search);
            double either =
                    Math.min(search.shared().objective(), search.separate().objective());
            double best = search.cheapest().objective();
            assertThat(best).as("seed %d", seed).isLessThanOrEqualTo(either * (1 + 1e-6));
            mixed += best < 0.999 * either ? 1 : 0;
        }
        assertThat(mixed).isGreaterThan(5);
    }

    private static void assertObjectivesAreCosts(IngestionSearch search) {
        for (IngestionSearch.Outcome outcome : List.of(search.separate(), search.shared(), search.cheapest())) {
            assertThat(outcome.objective()).isCloseTo(outcome.plan().cost(), withinPercentage(1e-6));
        }
    }

    private static List<String> scans(IngestionSearch.Outcome outcome) {
        return outcome.plan().runs().stream()
                .map(run ->
                        WorkloadText.span(run.cadence()) + " " + run.readers() + " " + WorkloadText.count(run.rows()))
                .toList();
    }

    private static IngestionSearch search(
            double rate, double series, boolean holdsRows, List<IngestionSearch.Reader> readers) {
        List<ColumnStatistics> columns = List.of(
                ColumnStatistics.UNKNOWN,
                new ColumnStatistics(null, null, series, 0, Long.BYTES),
                ColumnStatistics.UNKNOWN);
        return new IngestionSearch(
                readers,
                new IngestionSearch.Arrivals(
                        span -> new EstimatedRows(STREAM, rate * (double) span.toSeconds(), columns), holdsRows),
                Optimizer::optimize);
    }

    private static IngestionSearch.Reader summary(int seconds, String function) {
        PlanNode rows = STREAM.read(List.of(EstimatedRows.unknown(STREAM)));
        AggregateCall call = new Calls(FunctionRegistry.builtIn())
                .aggregate(function, List.of(rows.columns().get(2).ref()), false, Exprs.TRUE);
        var aggregate = new PlanNode.Aggregate(rows, List.of(rows.columns().get(1)), List.of(call));
        var query = new Plan(List.of(), List.of(new Plan.Root(aggregate, List.of("series", "result"))));
        return new IngestionSearch.Reader(Duration.ofSeconds(seconds), new SummaryQuery("s", query)::aggregateOver);
    }
}
