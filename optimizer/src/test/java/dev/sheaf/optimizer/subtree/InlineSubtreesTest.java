package dev.sheaf.optimizer.subtree;

import static dev.sheaf.optimizer.TestPlans.coin;
import static dev.sheaf.optimizer.TestPlans.countByKey;
import static dev.sheaf.optimizer.TestPlans.equal;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.key;
import static dev.sheaf.optimizer.TestPlans.plan;
import static dev.sheaf.optimizer.TestPlans.project;
import static dev.sheaf.optimizer.TestPlans.reference;
import static dev.sheaf.optimizer.TestPlans.sortByKey;
import static dev.sheaf.optimizer.TestPlans.table;
import static dev.sheaf.optimizer.TestPlans.union;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.Plan.Materialization;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanPrinter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InlineSubtreesTest {
    private final PlanNode rows = table("t");

    @Test
    void dropsUnreadSubtreesAndRenumbersTheRest() {
        PlanNode read = table("u");
        assertThat(PlanPrinter.print(InlineSubtrees.apply(plan(List.of(rows, read), reference(1, read)))))
                .isEqualTo("""
                Subtree 0 shared
                  Scan u [uk, uv]
                Reference 0 [uk#2, uv#2]
                """);
    }

    @Test
    void keepsTheOrderOfASubtreeThatIsReadOnce() {
        Plan plan = declared(Materialization.BY_COST, plan(List.of(sortByKey(rows)), reference(0, rows)));
        assertThat(PlanPrinter.print(InlineSubtrees.apply(plan))).isEqualTo("""
                Project tk := tk#2, tv := tv#2
                  Sort tk#2
                    Scan t [tk#2, tv#2]
                """);
    }

    @Test
    void recomputesOnlyWhatIsCheaperThanBuffering() {
        assertThat(staysShared(rows, Materialization.BY_COST)).isFalse();
        assertThat(staysShared(filter(rows, equal(key(rows), 1)), Materialization.BY_COST))
                .isTrue();
        assertThat(staysShared(countByKey(rows), Materialization.BY_COST)).isTrue();
        assertThat(staysShared(new PlanNode.Limit(rows, 0, 99), Materialization.BY_COST))
                .isTrue();
    }

    @Test
    void obeysHintsUnlessTheSubtreeIsVolatile() {
        assertThat(staysShared(rows, Materialization.ALWAYS)).isTrue();
        assertThat(staysShared(countByKey(rows), Materialization.NEVER)).isFalse();
        assertThat(staysShared(project(rows, "r", coin()), Materialization.NEVER))
                .isTrue();
    }

    @ParameterizedTest
    @EnumSource(Materialization.class)
    @Timeout(10)
    void doesNotDoubleAChainAtEveryLink(Materialization materialization) {
        var chain = new ArrayList<>(List.of(rows));
        for (int link = 0; link < 30; link++) {
            chain.add(union(reference(link, chain.getLast()), reference(link, chain.getLast())));
        }
        Plan plan = declared(materialization, plan(chain, reference(30, chain.getLast())));
        assertThat(PlanPrinter.print(InlineSubtrees.apply(plan)).lines()).hasSizeLessThan(1_000);
    }

    private static boolean staysShared(PlanNode subtree, Materialization materialization) {
        Plan plan = plan(List.of(subtree), reference(0, subtree), reference(0, subtree));
        return !InlineSubtrees.apply(declared(materialization, plan)).subtrees().isEmpty();
    }

    private static Plan declared(Materialization materialization, Plan plan) {
        return new Plan(
                plan.subtrees().stream()
                        .map(each -> new Plan.Subtree(each.name(), each.node(), materialization))
                        .toList(),
                plan.roots());
    }
}
