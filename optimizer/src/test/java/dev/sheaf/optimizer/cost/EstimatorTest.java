package dev.sheaf.optimizer.cost;

import static dev.sheaf.optimizer.TestPlans.and;
import static dev.sheaf.optimizer.TestPlans.call;
import static dev.sheaf.optimizer.TestPlans.column;
import static dev.sheaf.optimizer.TestPlans.equal;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.joinOnKeys;
import static dev.sheaf.optimizer.TestPlans.key;
import static dev.sheaf.optimizer.TestPlans.less;
import static dev.sheaf.optimizer.TestPlans.number;
import static dev.sheaf.optimizer.TestPlans.plan;
import static dev.sheaf.optimizer.TestPlans.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.optimizer.StatisticsTable;
import java.util.List;
import org.junit.jupiter.api.Test;

class EstimatorTest {
    private final Scan orders = StatisticsTable.scan("orders", 10_000, "id:40000", "day:1000");
    private final Scan lines = StatisticsTable.scan("lines", 50_000, "order_id:40000", "item:2000", "shop:100");

    @Test
    void combinesTheBoundsOfOneColumn() {
        Expr from = Exprs.compare(Comparison.GREATER_OR_EQUAL, value(orders), number(501));
        assertRows(filter(orders, from, less(value(orders), 511)), 100);
    }

    @Test
    void keepsEveryRowOfAForeignKeyToASparseKey() {
        assertRows(joinOnKeys(Plain.INNER, lines, orders), 50_000);
    }

    @Test
    void carriesAFilterOverAJoin() {
        PlanNode tenth = filter(orders, less(value(orders), 101));
        assertRows(joinOnKeys(Plain.INNER, lines, tenth), 5_000);
        assertRows(joinOnKeys(Plain.SEMI, lines, tenth), 5_000);
        assertRows(joinOnKeys(Plain.ANTI, lines, tenth), 45_000);
        assertRows(joinOnKeys(Plain.LEFT, lines, tenth), 50_000);
    }

    @Test
    void takesTwoEqualitiesBetweenTwoTablesForOneKey() {
        Scan stock = StatisticsTable.scan("stock", 8_000, "item:2000", "shop:100");
        Expr both = and(equal(column(lines, 1), key(stock)), equal(column(lines, 2), value(stock)));
        assertRows(new Join(Plain.INNER, lines, stock, both), 50_000);
    }

    @Test
    void boundsGroupsByValuesAndByRows() {
        assertRows(new Aggregate(lines, lines.columns().subList(2, 3), List.of()), 100);
        assertRows(new Aggregate(lines, lines.columns(), List.of()), 50_000);
        assertRows(new Aggregate(lines, List.of(), List.of(call(Aggregates.COUNT))), 1);
    }

    @Test
    void followsARangeThroughAFunctionThatKeepsOrder() {
        Expr wide = Exprs.cast(value(orders), DataType.BIGINT);
        assertRows(filter(orders, Exprs.compare(Comparison.GREATER, wide, Exprs.bigint(900))), 1_000);
    }

    private static void assertRows(PlanNode node, double expected) {
        assertThat(new Estimator(plan(List.of(), node)).rows(node)).isCloseTo(expected, withinPercentage(1));
    }
}
