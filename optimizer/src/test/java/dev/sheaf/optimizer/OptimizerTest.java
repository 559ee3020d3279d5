package dev.sheaf.optimizer;

import static dev.sheaf.optimizer.TestPlans.after;
import static dev.sheaf.optimizer.TestPlans.call;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.key;
import static dev.sheaf.optimizer.TestPlans.less;
import static dev.sheaf.optimizer.TestPlans.plan;
import static dev.sheaf.optimizer.TestPlans.table;
import static dev.sheaf.optimizer.TestPlans.union;
import static dev.sheaf.optimizer.TestPlans.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Scan;
import java.util.List;
import org.junit.jupiter.api.Test;

class OptimizerTest {
    private final Scan a = table("a");

    @Test
    void answersFromExactStatisticsCallByCall() {
        var summary =
                new Aggregate(a, List.of(), List.of(call(Aggregates.MAX, key(a)), call(Aggregates.MIN, value(a))));
        assertThat(after(Optimizer::optimize, summary)).isEqualTo("""
                Project max := 100, min
                  Aggregate [] min := min(av)
                    Scan a [av]
                """);
    }

    @Test
    void countsWithoutAScanUnlessFilteredOrTurnedOff() {
        List<AggregateCall> count = List.of(call(Aggregates.COUNT));
        var whole = new Aggregate(a, List.of(), count);
        assertThat(after(Optimizer::optimize, whole)).isEqualTo("Project count := 100\n  Values [] ()\n");
        assertThat(after(plan -> Optimizer.optimize(plan, false), whole)).contains("Scan a");
        assertThat(after(Optimizer::optimize, new Aggregate(filter(a, less(key(a), 5)), List.of(), count)))
                .contains("Scan a");
    }

    @Test
    void filtersAThousandUnionBranches() {
        PlanNode chain = a;
        for (int i = 1; i < 1000; i++) {
            chain = union(chain, table("t"));
        }
        Plan optimized = Optimizer.optimize(plan(List.of(), filter(chain, less(key(chain), 5))));
        assertThat(Nodes.inputs(optimized.roots().getFirst().node()))
                .hasSize(1000)
                .hasOnlyElementsOfType(Filter.class);
    }
}
