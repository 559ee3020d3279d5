package dev.sheaf.optimizer.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.optimizer.TestPlans;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoverTest {
    private final Expr time = Column.fresh("t", DataType.INTEGER).ref();
    private final Expr city = Column.fresh("c", DataType.INTEGER).ref();

    @Test
    void keepsCommonConjunctsAndTheDisjunctionOfTheRest() {
        assertThat(Cover.of(List.of(
                        List.of(is(time, Comparison.LESS, 9), is(city, Comparison.EQUAL, 1)),
                        List.of(is(city, Comparison.EQUAL, 2), is(time, Comparison.LESS, 9)))))
                .hasToString("[(t < 9), ((c = 1) OR (c = 2))]");
    }

    @Test
    void dropsTheDisjunctionIfARemainderIsEmptyOrNotSimple() {
        Expr common = is(time, Comparison.LESS, 9);
        assertThat(Cover.of(List.of(List.of(common, is(city, Comparison.EQUAL, 1)), List.of(common))))
                .containsExactly(common);
        assertThat(Cover.of(List.of(
                        List.of(common, is(city, Comparison.EQUAL, 1)), List.of(common, TestPlans.equal(time, city)))))
                .containsExactly(common);
    }

    @Test
    void mergesWindowsThatTouchAndKeepsAGapOfOnePoint() {
        List<Expr> early = List.of(is(time, Comparison.GREATER, 0), is(time, Comparison.LESS_OR_EQUAL, 5));
        List<Expr> middle = List.of(is(time, Comparison.GREATER, 5), is(time, Comparison.LESS, 8));
        List<Expr> late = List.of(is(time, Comparison.GREATER, 8));
        assertThat(Cover.of(List.of(late, middle, early))).hasToString("[(((t > 0) AND (t < 8)) OR (t > 8))]");
    }

    @Test
    void windowsThatCoverEverythingStillExcludeNull() {
        assertThat(Cover.of(List.of(List.of(is(time, Comparison.LESS, 5)), List.of(is(time, Comparison.GREATER, 2)))))
                .hasToString("[NOT (t IS NULL)]");
    }

    private static Expr is(Expr column, Comparison comparison, int value) {
        return Exprs.compare(comparison, column, TestPlans.number(value));
    }
}
