package dev.sheaf.optimizer.rule;

import static dev.sheaf.optimizer.TestPlans.after;
import static dev.sheaf.optimizer.TestPlans.countByKey;
import static dev.sheaf.optimizer.TestPlans.equal;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.joinOnKeys;
import static dev.sheaf.optimizer.TestPlans.key;
import static dev.sheaf.optimizer.TestPlans.less;
import static dev.sheaf.optimizer.TestPlans.table;
import static dev.sheaf.optimizer.TestPlans.tenOver;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.PlanPrinter;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeriveTransitivePredicatesTest {
    private final Scan a = table("a");
    private final Scan b = table("b");

    @Test
    void followsAChainOfKeysAndPassesGroupings() {
        Scan c = table("c");
        PlanNode join = joinOnKeys(Plain.INNER, joinOnKeys(Plain.INNER, a, countByKey(b)), filter(c, less(key(c), 5)));
        assertThat(after(DeriveTransitivePredicates::apply, join)).isEqualTo("""
                Join INNER ON (ak = ck)
                  Join INNER ON (ak = bk)
                    Filter (ak < 5)
                      Scan a [ak, av]
                    Aggregate [bk] count := count()
                      Filter (bk < 5)
                        Scan b [bk, bv]
                  Filter (ck < 5)
                    Scan c [ck, cv]
                """);
    }

    @Test
    void neverFiltersAPreservedSide() {
        for (Plain kind : List.of(Plain.LEFT, Plain.ANTI, Plain.SINGLE)) {
            PlanNode join = joinOnKeys(kind, filter(a, less(key(a), 9)), filter(b, equal(key(b), 5)));
            assertThat(after(DeriveTransitivePredicates::apply, join))
                    .contains("Filter (ak < 9)\n", "Filter ((bk = 5) AND (bk < 9))\n");
        }
    }

    @Test
    void carriesNoPredicateThatCanFail() {
        PlanNode join = joinOnKeys(Plain.INNER, filter(a, less(tenOver(key(a)), 9)), b);
        assertThat(after(DeriveTransitivePredicates::apply, join)).isEqualTo(PlanPrinter.print(join));
    }
}
