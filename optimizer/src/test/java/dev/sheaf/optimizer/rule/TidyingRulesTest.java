package dev.sheaf.optimizer.rule;

import static dev.sheaf.optimizer.TestPlans.after;
import static dev.sheaf.optimizer.TestPlans.call;
import static dev.sheaf.optimizer.TestPlans.coin;
import static dev.sheaf.optimizer.TestPlans.countByKey;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.joinOnKeys;
import static dev.sheaf.optimizer.TestPlans.key;
import static dev.sheaf.optimizer.TestPlans.less;
import static dev.sheaf.optimizer.TestPlans.project;
import static dev.sheaf.optimizer.TestPlans.sortByKey;
import static dev.sheaf.optimizer.TestPlans.table;
import static dev.sheaf.optimizer.TestPlans.tenOver;
import static dev.sheaf.optimizer.TestPlans.union;
import static dev.sheaf.optimizer.TestPlans.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.optimizer.StatisticsTable;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules that each remove or merge one kind of node. */
class TidyingRulesTest {
    private final Scan a = table("a");

    @Test
    void inlinesAnAliasButKeepsASecondName() {
        assertThat(after(InlineAliases::apply, countByKey(project(a, "p", value(a), value(a)))))
                .isEqualTo("""
                Aggregate [av] count := count()
                  Project av, p1 := av
                    Scan a [ak, av]
                """);
    }

    @Test
    void mergesProjectionsUnlessWorkWouldRepeatOrIsVolatile() {
        PlanNode inner = project(a, "p", tenOver(key(a)));
        PlanNode tosses = project(a, "p", coin());
        assertThat(after(MergeProjects::apply, project(inner, "q", less(key(inner), 1))))
                .isEqualTo("Project q0 := ((10 / ak) < 1)\n  Scan a [ak, av]\n");
        assertThat(after(MergeProjects::apply, project(inner, "q", key(inner), key(inner))))
                .contains("Project p0");
        assertThat(after(MergeProjects::apply, project(tosses, "q", key(tosses))))
                .contains("Project p0");
    }

    @Test
    void mergesEqualAggregateCallsUnlessVolatile() {
        List<AggregateCall> calls = Stream.of(key(a), key(a), coin(), coin())
                .map(each -> call(Aggregates.MIN, each))
                .toList();
        assertThat(after(MergeAggregateCalls::apply, new Aggregate(a, List.of(), calls)))
                .isEqualTo("""
                Project min, min#2 := min, min#3, min#4
                  Aggregate [] min := min(ak), min#3 := min(coin()), min#4 := min(coin())
                    Scan a [ak, av]
                """);
    }

    @Test
    void keepsOnlySortsThatReachTheResultOrALimit() {
        PlanNode query = sortByKey(sortByKey(countByKey(new Limit(sortByKey(a), 0, 3))));
        assertThat(after(RemoveUselessSorts::apply, query)).isEqualTo("""
                Sort ak
                  Aggregate [ak] count := count()
                    Limit 3
                      Sort ak
                        Scan a [ak, av]
                """);
    }

    @Test
    void bringsLimitsTogetherOnTheSort() {
        var query = new Limit(project(new Limit(sortByKey(a), 2, 10), "p", value(a)), 7, 5);
        assertThat(after(PushDownLimits::apply, query)).isEqualTo("""
                Project p0 := av
                  Limit 3 OFFSET 9
                    Sort ak
                      Scan a [ak, av]
                """);
    }

    @Test
    void flattensADistinctUnionOnlyUnderAnother() {
        PlanNode inner = distinct(union(a, table("b")));
        assertThat(after(FlattenUnions::apply, union(inner, table("c")))).contains("  Aggregate");
        assertThat(after(FlattenUnions::apply, distinct(union(inner, table("c")))))
                .isEqualTo("""
                Aggregate [u0, u1]
                  Union [u0, u1]
                    Scan a [ak, av]
                    Scan b [bk, bv]
                    Scan c [ck, cv]
                """);
    }

    @Test
    void dropsAFiltersColumnBeforeAJoinAndAKeyBeforeAGrouping() {
        PlanNode join = joinOnKeys(Plain.INNER, filter(a, less(value(a), 3)), StatisticsTable.scan("b", 9, "bk:9"));
        assertThat(after(NarrowInputs::apply, countByKey(join))).isEqualTo("""
                Aggregate [ak] count := count()
                  Project ak
                    Join INNER ON (ak = bk)
                      Project ak
                        Filter (av < 3)
                          Scan a [ak, av]
                      Scan b [bk]
                """);
    }

    private static PlanNode distinct(PlanNode input) {
        return new Aggregate(input, input.columns(), List.of());
    }
}
