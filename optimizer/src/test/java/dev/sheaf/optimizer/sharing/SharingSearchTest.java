package dev.sheaf.optimizer.sharing;

import static dev.sheaf.optimizer.TestPlans.column;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.joinOnKeys;
import static dev.sheaf.optimizer.TestPlans.less;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanPrinter;
import dev.sheaf.optimizer.Optimizer;
import dev.sheaf.optimizer.StatisticsTable;
import dev.sheaf.optimizer.TestPlans;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharingSearchTest {
    @Test
    void theObjectiveIsTheCostOfTheDecodedPlanAndNeverAboveSeparatePlans() {
        int cheaper = 0;
        for (int seed = 0; seed < 200; seed++) {
            Plan plan = workload(seed);
            double separate = SharingSearch.separateCost(plan, true);
            for (boolean always : List.of(false, true)) {
                SharingSearch.Outcome outcome = SharingSearch.search(plan, always, true);
                assertThat(SharingSearch.costOf(outcome.shared(), true))
                        .as(
                                "seed %d, always %s%n%s",
                                seed, always, PlanPrinter.print(outcome.shared().plan()))
                        .isCloseTo(outcome.objective(), withinPercentage(1e-6));
            }
            double objective = SharingSearch.search(plan, false, true).objective();
            assertThat(objective).isLessThanOrEqualTo(separate * (1 + 1e-12));
            cheaper += objective < 0.99 * separate ? 1 : 0;
        }
        assertThat(cheaper).isGreaterThan(100);
    }

    @Test
    void theExactSearchIsNeverAboveTheGreedyOneAndItsObjectiveIsItsPlansCost() {
        for (int seed = 0; seed < 100; seed++) {
            Plan plan = workload(seed);
            SharingSearch.Outcome exact = SharingSearch.searchExactly(plan, true);
            assertThat(SharingSearch.costOf(exact.shared(), true))
                    .as("seed %d", seed)
                    .isCloseTo(exact.objective(), withinPercentage(1e-6));
            assertThat(exact.objective())
                    .isLessThanOrEqualTo(SharingSearch.search(plan, false, true).objective() * (1 + 1e-9));
        }
    }

    @Test
    void bothSearchesPriceLimitsThatStopTogether() {
        int shared = 0;
        for (int seed = 0; seed < 100; seed++) {
            var random = new Random(seed);
            PlanNode[] queries = Stream.generate(() -> random.nextInt(4) == 0
                            ? query(random)
                            : new PlanNode.Limit(table(random), 0, 1L << random.nextInt(20)))
                    .limit(6)
                    .toArray(PlanNode[]::new);
            Plan plan = Optimizer.optimize(TestPlans.plan(List.of(), queries), false);
            double bound = SharingSearch.separateCost(plan, true);
            for (var outcome :
                    List.of(SharingSearch.search(plan, false, true), SharingSearch.searchExactly(plan, true))) {
                assertThat(outcome.objective())
                        .as("seed %d", seed)
                        .isCloseTo(SharingSearch.costOf(outcome.shared(), true), withinPercentage(1e-6))
                        .isLessThanOrEqualTo(bound * (1 + 1e-9));
                bound = outcome.objective();
                shared += outcome.shared().sharedScans();
            }
        }
        assertThat(shared).isGreaterThan(100);
    }

    @Test
    void theSameInputGivesTheSamePlan() {
        for (int seed = 0; seed < 30; seed++) {
            assertThat(PlanPrinter.print(SharingSearch.search(workload(seed), false, true)
                            .shared()
                            .plan()))
                    .isEqualTo(PlanPrinter.print(SharingSearch.search(workload(seed), false, true)
                            .shared()
                            .plan()));
        }
    }

    private static Plan workload(int seed) {
        var random = new Random(seed);
        return Optimizer.optimize(
                TestPlans.plan(
                        List.of(),
                        Stream.generate(() -> query(random))
                                .limit(2 + random.nextInt(6))
                                .toArray(PlanNode[]::new)),
                false);
    }

    private static PlanNode query(Random random) {
        PlanNode rows = table(random);
        if (random.nextInt(5) < 2) {
            rows = joinOnKeys(random.nextInt(4) == 0 ? JoinKind.Plain.LEFT : JoinKind.Plain.INNER, rows, table(random));
        }
        List<Column> keys = rows.columns().subList(1, 1 + random.nextInt(3));
        return random.nextInt(5) == 0
                ? rows
                : new PlanNode.Aggregate(
                        rows, keys, List.of(TestPlans.call(Aggregates.COUNT, column(rows, random.nextInt(3)))));
    }

    private static PlanNode table(Random random) {
        PlanNode scan = random.nextInt(3) == 0
                ? StatisticsTable.scan("small", 50_000, "sk:50000", "sa:20", "sb:7")
                : StatisticsTable.scan("large", 1_000_000, "lk:50000", "la:12", "lb:30");
        return random.nextBoolean()
                ? scan
                : filter(scan, less(column(scan, 1 + random.nextInt(2)), 3 + 3 * random.nextInt(2)));
    }
}
