package dev.sheaf.optimizer.rule;

import static dev.sheaf.optimizer.TestPlans.equal;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.key;
import static dev.sheaf.optimizer.TestPlans.less;
import static dev.sheaf.optimizer.TestPlans.plan;
import static dev.sheaf.optimizer.TestPlans.reference;
import static dev.sheaf.optimizer.TestPlans.table;
import static dev.sheaf.optimizer.TestPlans.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.PlanPrinter;
import java.util.List;
import org.junit.jupiter.api.Test;

class PushPredicatesIntoSubtreesTest {
    private final Scan a = table("a");
    private final PlanNode first = reference(0, a);
    private final PlanNode second = reference(0, a);

    @Test
    void movesWhatAllReadersShare() {
        Plan plan = plan(
                List.of(a),
                filter(first, less(key(first), 5), equal(value(first), 1)),
                filter(second, less(key(second), 5)));
        assertThat(PlanPrinter.print(PushPredicatesIntoSubtrees.apply(plan))).isEqualTo("""
                Subtree 0 shared
                  Filter (ak < 5)
                    Scan a [ak, av]
                Query 1
                  Filter (av#2 = 1)
                    Reference 0 [ak#2, av#2]
                Query 2
                  Reference 0 [ak#3, av#3]
                """);
    }

    @Test
    void movesNothingWhenOneReaderWantsEveryRow() {
        Plan plan = plan(List.of(a), filter(first, less(key(first), 5)), second);
        assertThat(PushPredicatesIntoSubtrees.apply(plan)).isEqualTo(plan);
    }
}
