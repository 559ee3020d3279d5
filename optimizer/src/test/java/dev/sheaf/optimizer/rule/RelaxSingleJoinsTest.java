package dev.sheaf.optimizer.rule;

import static dev.sheaf.optimizer.TestPlans.after;
import static dev.sheaf.optimizer.TestPlans.countByKey;
import static dev.sheaf.optimizer.TestPlans.joinOnKeys;
import static dev.sheaf.optimizer.TestPlans.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Scan;
import java.util.List;
import org.junit.jupiter.api.Test;

class RelaxSingleJoinsTest {
    private final Scan a = table("a");
    private final Scan b = table("b");

    @Test
    void relaxesWhenTheRightSideIsUniqueOnItsKeysOrHasOneRow() {
        assertThat(relaxed(joinOnKeys(Plain.SINGLE, a, countByKey(b)))).startsWith("Join LEFT");
        assertThat(relaxed(new Join(Plain.SINGLE, a, new Limit(b, 0, 1), Exprs.TRUE)))
                .startsWith("Join LEFT");
    }

    @Test
    void keepsTheCheckWhenOnlyStatisticsOrPartOfTheKeySuggestUniqueness() {
        assertThat(relaxed(joinOnKeys(Plain.SINGLE, a, b))).startsWith("Join SINGLE");
        assertThat(relaxed(joinOnKeys(Plain.SINGLE, a, new Aggregate(b, b.columns(), List.of()))))
                .startsWith("Join SINGLE");
    }

    private static String relaxed(PlanNode root) {
        return after(RelaxSingleJoins::apply, root);
    }
}
