package dev.sheaf.optimizer.rule;

import static dev.sheaf.optimizer.TestPlans.after;
import static dev.sheaf.optimizer.TestPlans.column;
import static dev.sheaf.optimizer.TestPlans.countByKey;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.joinOnKeys;
import static dev.sheaf.optimizer.TestPlans.key;
import static dev.sheaf.optimizer.TestPlans.less;
import static dev.sheaf.optimizer.TestPlans.plan;
import static dev.sheaf.optimizer.TestPlans.project;
import static dev.sheaf.optimizer.TestPlans.reference;
import static dev.sheaf.optimizer.TestPlans.table;
import static dev.sheaf.optimizer.TestPlans.union;
import static dev.sheaf.optimizer.TestPlans.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.PlanPrinter;
import dev.sheaf.optimizer.StatisticsTable;
import java.util.List;
import org.junit.jupiter.api.Test;

class PruneColumnsTest {
    private final Scan a = table("a");
    private final Scan b = table("b");

    @Test
    void keepsUnionBranchesAligned() {
        PlanNode both = union(filter(a, less(key(a), 5)), b);
        assertThat(after(PruneColumns::apply, project(both, "p", value(both)))).isEqualTo("""
                Project p0 := u1
                  Union [u1]
                    Project av
                      Filter (ak < 5)
                        Scan a [ak, av]
                    Scan b [bv]
                """);
    }

    @Test
    void dropsAnUnreadLeftJoinOnlyIfItRepeatsNoRow() {
        assertThat(after(PruneColumns::apply, project(joinOnKeys(Plain.LEFT, a, countByKey(b)), "p", value(a))))
                .isEqualTo("Project p0 := av\n  Scan a [av]\n");
        assertThat(after(PruneColumns::apply, project(joinOnKeys(Plain.LEFT, a, b), "p", value(a))))
                .contains("Join LEFT", "Scan b [bk]");
    }

    @Test
    void narrowsASubtreeToWhatItsReadersNeedAndDropsUnreadOnes() {
        Scan wide = StatisticsTable.scan("w", 10, "x:9", "y:9", "z:9");
        PlanNode first = reference(1, wide);
        PlanNode second = reference(1, wide);
        Plan plan = plan(List.of(a, wide), project(first, "p", column(first, 2)), project(second, "q", key(second)));
        assertThat(PlanPrinter.print(PruneColumns.apply(plan))).isEqualTo("""
                Subtree 0 shared
                  Scan w [x, z]
                Query 1
                  Project p0 := z#2
                    Reference 0 [x#2, z#2]
                Query 2
                  Project q0 := x#3
                    Reference 0 [x#3, z#3]
                """);
    }
}
