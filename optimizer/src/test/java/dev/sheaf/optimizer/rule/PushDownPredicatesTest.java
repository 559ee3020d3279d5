package dev.sheaf.optimizer.rule;

import static dev.sheaf.optimizer.TestPlans.after;
import static dev.sheaf.optimizer.TestPlans.and;
import static dev.sheaf.optimizer.TestPlans.call;
import static dev.sheaf.optimizer.TestPlans.coin;
import static dev.sheaf.optimizer.TestPlans.countByKey;
import static dev.sheaf.optimizer.TestPlans.equal;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.joinOnKeys;
import static dev.sheaf.optimizer.TestPlans.key;
import static dev.sheaf.optimizer.TestPlans.less;
import static dev.sheaf.optimizer.TestPlans.or;
import static dev.sheaf.optimizer.TestPlans.project;
import static dev.sheaf.optimizer.TestPlans.sortByKey;
import static dev.sheaf.optimizer.TestPlans.table;
import static dev.sheaf.optimizer.TestPlans.tenOver;
import static dev.sheaf.optimizer.TestPlans.union;
import static dev.sheaf.optimizer.TestPlans.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Literal;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Mark;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.PlanNode.Window;
import dev.sheaf.logical.plan.PlanPrinter;
import dev.sheaf.logical.plan.WindowCall;
import java.util.List;
import org.junit.jupiter.api.Test;

class PushDownPredicatesTest {
    private final Scan a = table("a");
    private final Scan b = table("b");

    @Test
    void distributesSafeConjunctsAndKeepsAFailingOneAboveTheJoin() {
        var cross = new Join(Plain.INNER, a, b, Exprs.TRUE);
        assertThat(pushed(filter(cross, equal(key(a), key(b)), less(tenOver(value(a)), 3), less(value(b), 5))))
                .isEqualTo("""
                Filter ((10 / av) < 3)
                  Join INNER ON (ak = bk)
                    Scan a [ak, av]
                    Filter (bv < 5)
                      Scan b [bk, bv]
                """);
    }

    @Test
    void keepsAFailingConjunctBehindAGuardThatCannotMove() {
        PlanNode counts = countByKey(a);
        assertThat(pushed(filter(counts, Exprs.isNull(value(counts)), less(tenOver(key(a)), 3), less(key(a), 9))))
                .isEqualTo("""
                Filter ((count IS NULL) AND ((10 / ak) < 3))
                  Aggregate [ak] count := count()
                    Filter (ak < 9)
                      Scan a [ak, av]
                """);
    }

    @Test
    void neitherMovesNorRepeatsVolatileWork() {
        PlanNode tosses = project(a, "p", key(a), coin());
        assertThat(pushed(filter(tosses, less(value(tosses), 1), less(coin(), 1), less(key(tosses), 5))))
                .isEqualTo("""
                Filter ((p1 < 1) AND (coin() < 1))
                  Project p0 := ak, p1 := coin()
                    Filter (ak < 5)
                      Scan a [ak, av]
                """);
    }

    @Test
    void stopsAtALimitAndAtAnAggregateWithoutKeys() {
        PlanNode limited = filter(new Limit(a, 0, 3), less(key(a), 5));
        PlanNode total = filter(new Aggregate(a, List.of(), List.of(call(Aggregates.COUNT))), Exprs.FALSE);
        assertThat(pushed(limited)).isEqualTo(PlanPrinter.print(limited));
        assertThat(pushed(total)).isEqualTo(PlanPrinter.print(total));
    }

    @Test
    void passesAWindowOnlyOnPartitionKeys() {
        var rank = new WindowCall(Column.fresh("n", DataType.BIGINT), Ranking.RANK);
        var window = new Window(a, a.columns().subList(0, 1), List.of(), List.of(rank));
        assertThat(pushed(filter(window, less(value(a), 2), less(key(a), 5)))).isEqualTo("""
                Filter (av < 2)
                  Window n := RANK PARTITION BY [ak] ORDER BY
                    Filter (ak < 5)
                      Scan a [ak, av]
                """);
    }

    @Test
    void keepsAPredicateThatTellsEqualKeysApartAboveTheGrouping() {
        PlanNode groups = countByKey(project(a, "p", Exprs.cast(key(a), DataType.DOUBLE)));
        PlanNode query =
                filter(groups, equal(Exprs.cast(key(groups), DataType.VARCHAR), new Literal(Scalar.ofText("0"))));
        assertThat(pushed(query)).isEqualTo(PlanPrinter.print(query));
    }

    @Test
    void entersEveryBranchOfAUnion() {
        PlanNode both = union(a, sortByKey(b));
        assertThat(pushed(filter(both, less(value(both), 2)))).isEqualTo("""
                Union [u0, u1]
                  Filter (av < 2)
                    Scan a [ak, av]
                  Sort bk
                    Filter (bv < 2)
                      Scan b [bk, bv]
                """);
    }

    @Test
    void derivesAConjunctForEachTableFromADisjunction() {
        Expr either = or(and(equal(value(a), 1), equal(value(b), 2)), and(equal(value(a), 2), less(key(a), 7)));
        assertThat(pushed(filter(joinOnKeys(Plain.INNER, a, b), either))).endsWith("""
                  Filter ((av = 1) OR ((av = 2) AND (ak < 7)))
                    Scan a [ak, av]
                  Scan b [bk, bv]
                """);
    }

    @Test
    void neverFiltersThePreservedSideByTheCondition() {
        var join = new Join(Plain.LEFT, a, b, and(less(value(a), 1), less(value(b), 2)));
        assertThat(pushed(filter(join, Exprs.isNull(value(a))))).isEqualTo("""
                Join LEFT ON (av < 1)
                  Filter (av IS NULL)
                    Scan a [ak, av]
                  Filter (bv < 2)
                    Scan b [bk, bv]
                """);
    }

    @Test
    void strengthensOuterJoinsOnlyUnderPredicatesThatRejectNulls() {
        Join full = joinOnKeys(Plain.FULL, a, b);
        assertThat(pushed(filter(full, less(value(a), 1), less(value(b), 1)))).startsWith("Join INNER");
        assertThat(pushed(filter(full, or(less(value(a), 1), less(value(b), 1)))))
                .contains("Join FULL");
        assertThat(pushed(filter(full, less(value(b), 1)))).isEqualTo("""
                Project ak, av, bk, bv
                  Join LEFT ON (ak = bk)
                    Filter (bv < 1)
                      Scan b [bk, bv]
                    Scan a [ak, av]
                """);
    }

    @Test
    void strengthensAnOuterJoinUnderAnInnerJoinOnItsNullableSide() {
        Scan c = table("c");
        var join = new Join(Plain.INNER, joinOnKeys(Plain.LEFT, a, b), c, equal(value(b), key(c)));
        assertThat(pushed(join)).doesNotContain("LEFT");
    }

    @Test
    void findsUnmatchedRowsByAnAntiJoinOnlyWhenTheKeyIsTested() {
        Join left = joinOnKeys(Plain.LEFT, a, b);
        assertThat(pushed(filter(left, Exprs.isNull(value(b))))).contains("Join LEFT");
        assertThat(pushed(filter(left, Exprs.isNull(key(b))))).isEqualTo("""
                Project ak, av, bk := NULL, bv := NULL
                  Join ANTI ON (ak = bk#2)
                    Scan a [ak, av]
                    Scan b [bk#2, bv#2]
                """);
    }

    @Test
    void turnsFilteredMarksIntoSemiAndAntiJoinsExceptForNotIn() {
        Column mark = Column.fresh("mark", DataType.BOOLEAN);
        Join exists = joinOnKeys(new Mark(mark, Exprs.TRUE), a, b);
        Join in = joinOnKeys(new Mark(mark, equal(value(a), value(b))), a, b);
        assertThat(pushed(filter(in, mark.ref()))).contains("Join SEMI ON ((ak = bk) AND (av = bv))");
        assertThat(pushed(filter(exists, Exprs.not(mark.ref())))).contains("Join ANTI ON (ak = bk)");
        assertThat(pushed(filter(in, Exprs.not(mark.ref())))).contains("Join MARK");
    }

    private static String pushed(PlanNode root) {
        return after(PushDownPredicates::apply, root);
    }
}
