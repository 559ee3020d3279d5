package dev.sheaf.optimizer.rule;

import static dev.sheaf.optimizer.TestPlans.after;
import static dev.sheaf.optimizer.TestPlans.call;
import static dev.sheaf.optimizer.TestPlans.countByKey;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.joinOnKeys;
import static dev.sheaf.optimizer.TestPlans.table;
import static dev.sheaf.optimizer.TestPlans.union;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Scan;
import java.util.List;
import org.junit.jupiter.api.Test;

class RemoveEmptyRelationsTest {
    private final Scan a = table("a");
    private final PlanNode nothing = filter(table("b"), Exprs.FALSE);

    @Test
    void propagatesUpToAnAggregateWithoutKeys() {
        var total = new Aggregate(
                countByKey(joinOnKeys(Plain.INNER, a, nothing)), List.of(), List.of(call(Aggregates.COUNT)));
        assertThat(after(RemoveEmptyRelations::apply, total)).isEqualTo("""
                Aggregate [] count := count()
                  Values [ak, count#2] 0 rows
                """);
    }

    @Test
    void keepsPreservedRows() {
        assertThat(after(RemoveEmptyRelations::apply, joinOnKeys(Plain.ANTI, a, nothing)))
                .isEqualTo("Scan a [ak, av]\n");
        assertThat(after(RemoveEmptyRelations::apply, joinOnKeys(Plain.LEFT, a, nothing)))
                .startsWith("Project ak, av, bk := NULL, bv := NULL\n");
        assertThat(after(RemoveEmptyRelations::apply, union(new Limit(table("b"), 0, 0), a)))
                .startsWith("Project u0 := ak, u1 := av\n");
    }
}
