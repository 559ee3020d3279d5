package dev.sheaf.optimizer.joinorder;

import static dev.sheaf.optimizer.TestPlans.after;
import static dev.sheaf.optimizer.TestPlans.and;
import static dev.sheaf.optimizer.TestPlans.equal;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.joinOnKeys;
import static dev.sheaf.optimizer.TestPlans.key;
import static dev.sheaf.optimizer.TestPlans.table;
import static dev.sheaf.optimizer.TestPlans.tenOver;
import static dev.sheaf.optimizer.TestPlans.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.optimizer.StatisticsTable;
import org.junit.jupiter.api.Test;

class ReorderJoinsTest {
    private final Scan sales = StatisticsTable.scan("sales", 1_000_000, "item:10000", "buyer:100000");
    private final Scan items = StatisticsTable.scan("items", 10_000, "item_id:10000", "kind:100");
    private final Scan buyers = StatisticsTable.scan("buyers", 100_000, "buyer_id:100000", "town:50");
    private final PlanNode fewItems = filter(items, equal(value(items), 7));

    @Test
    void avoidsACrossProductAndJoinsTheSelectiveTableFirst() {
        var cross = new Join(Plain.INNER, buyers, fewItems, Exprs.TRUE);
        var join = new Join(
                Plain.INNER, cross, sales, and(equal(key(items), key(sales)), equal(key(buyers), value(sales))));
        assertThat(reordered(join)).isEqualTo("""
                Project buyer_id, town, item_id, kind, item, buyer
                  Join INNER ON (buyer_id = buyer)
                    Scan buyers [buyer_id, town]
                    Join INNER ON (item = item_id)
                      Scan sales [item, buyer]
                      Filter (kind = 7)
                        Scan items [item_id, kind]
                """);
    }

    @Test
    void appliesASelectiveSemiJoinEarly() {
        assertThat(reordered(joinOnKeys(Plain.SEMI, salesWithBuyers(), fewItems)))
                .containsSubsequence("Join INNER", "Join SEMI");
    }

    @Test
    void appliesAnExpensiveAntiJoinLate() {
        Scan returns = StatisticsTable.scan("returns", 2_000_000, "returner:100000");
        var unreturned = new Join(Plain.ANTI, sales, returns, equal(value(sales), key(returns)));
        assertThat(reordered(joinOnKeys(Plain.INNER, unreturned, fewItems)))
                .containsSubsequence("Join ANTI", "Join INNER");
    }

    @Test
    void keepsAFilterOnALeftJoinAboveThatJoin() {
        var withBuyers = new Join(Plain.LEFT, sales, buyers, equal(value(sales), key(buyers)));
        PlanNode query = joinOnKeys(Plain.INNER, filter(withBuyers, Exprs.isNull(value(buyers))), fewItems);
        assertThat(reordered(query)).containsSubsequence("Filter (town IS NULL)", "Join LEFT", "Join INNER");
    }

    @Test
    void usesAnEqualityThatCanFailAsAKeyOnlyWhereThereIsNoOther() {
        Expr failing = equal(tenOver(value(sales)), value(items));
        assertThat(reordered(filter(new Join(Plain.INNER, sales, items, Exprs.TRUE), failing)))
                .startsWith("Join INNER ON ((10 / buyer) = kind)");
        assertThat(reordered(filter(joinOnKeys(Plain.INNER, sales, items), failing)))
                .startsWith("Filter");
    }

    @Test
    void keepsTwoEqualColumnsOfOneTableEqual() {
        var join = new Join(
                Plain.INNER, sales, items, and(equal(key(sales), key(items)), equal(value(sales), key(items))));
        assertThat(reordered(join)).contains("Join INNER ON (item_id = item)\n", "Filter (item = buyer)\n");
    }

    @Test
    void joinsAHundredTablesWithOneEqualityEach() {
        PlanNode chain = table("t");
        for (int i = 1; i < 100; i++) {
            chain = joinOnKeys(Plain.INNER, chain, table("t"));
        }
        assertThat(reordered(chain).lines().filter(line -> line.contains("Join")))
                .hasSize(99)
                .allMatch(line -> line.contains(" ON ") && !line.contains("AND"));
    }

    private Join salesWithBuyers() {
        return new Join(Plain.INNER, sales, buyers, equal(value(sales), key(buyers)));
    }

    private static String reordered(PlanNode root) {
        return after(ReorderJoins::apply, root);
    }
}
