package dev.sheaf.optimizer.simplify;

import static dev.sheaf.optimizer.TestPlans.and;
import static dev.sheaf.optimizer.TestPlans.coin;
import static dev.sheaf.optimizer.TestPlans.equal;
import static dev.sheaf.optimizer.TestPlans.less;
import static dev.sheaf.optimizer.TestPlans.number;
import static dev.sheaf.optimizer.TestPlans.or;
import static dev.sheaf.optimizer.TestPlans.tenOver;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.eval.Constants;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.Literal;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.optimizer.TestPlans;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimplifierTest {
    private static final DataType DECIMAL = DataType.decimal(12, 1);

    private final Expr x = Column.fresh("x", DataType.INTEGER).ref();
    private final Expr y = Column.fresh("y", DataType.INTEGER).ref();

    @Test
    void foldsConstantsUnlessTheyFailOrAreVolatile() {
        assertThat(simplified(equal(tenOver(number(5)), x))).isEqualTo("(x = 2)");
        assertThat(simplified(tenOver(number(0)))).isEqualTo("(10 / 0)");
        assertThat(simplified(and(less(coin(), 1), less(coin(), 1)))).isEqualTo("((coin() < 1) AND (coin() < 1))");
    }

    @Test
    void pushesNotInward() {
        assertThat(simplified(Exprs.not(and(less(x, 1), Exprs.not(Exprs.isNull(y))))))
                .isEqualTo("((x >= 1) OR (y IS NULL))");
    }

    @Test
    void takesNullForFalseOnlyInACondition() {
        Expr expr = or(equal(x, Exprs.nullOf(DataType.INTEGER)), less(y, 1));
        assertThat(simplified(expr)).isEqualTo("(NULL OR (y < 1))");
        assertThat(Simplifier.simplifyCondition(expr)).hasToString("(y < 1)");
    }

    @Test
    void dropsCaseBranchesThatNoRowReaches() {
        var choice = new Call(
                new Operation.Case(),
                List.of(less(number(2), 1), tenOver(number(0)), less(number(1), 2), x, y),
                DataType.INTEGER);
        assertThat(simplified(choice)).isEqualTo("x");
    }

    @Test
    void unwrapsACastToTheSameVerdictForEveryValue() {
        for (Comparison comparison : Comparison.values()) {
            for (long tenths = -26; tenths <= 26; tenths++) {
                Expr original = Exprs.compare(comparison, Exprs.cast(x, DECIMAL), decimal(tenths));
                Expr unwrapped = Simplifier.simplify(original);
                assertThat(unwrapped.toString()).doesNotContain("CAST");
                Stream.concat(
                                IntStream.rangeClosed(-4, 4).mapToObj(TestPlans::number),
                                Stream.of(Exprs.nullOf(x.type())))
                        .forEach(value -> assertThat(valueAt(unwrapped, value))
                                .as("%s at %s", original, value)
                                .isEqualTo(valueAt(original, value)));
            }
        }
    }

    @Test
    void comparesADateWithATimeOfDayAsADate() {
        Expr day = Exprs.cast(Column.fresh("day", DataType.DATE).ref(), DataType.TIMESTAMP);
        var justBeforeEpoch = new Literal(Scalar.ofLong(DataType.TIMESTAMP, -1));
        assertThat(simplified(Exprs.compare(Comparison.LESS, day, justBeforeEpoch)))
                .isEqualTo("(day <= 1969-12-31)");
    }

    @Test
    void keepsACastThatLosesOrALiteralThatDoesNotFit() {
        Expr narrowed = equal(Exprs.cast(x, DataType.TINYINT), new Literal(Scalar.ofLong(DataType.TINYINT, 1)));
        Expr huge = equal(Exprs.cast(x, DataType.BIGINT), Exprs.bigint(1L << 40));
        assertThat(Simplifier.simplify(narrowed)).isEqualTo(narrowed);
        assertThat(Simplifier.simplify(huge)).isEqualTo(huge);
    }

    @Test
    void dropsListValuesThatTheColumnCannotHold() {
        var list = new Operation.In(
                List.of(decimal(10).value(), decimal(15).value(), decimal(20).value()));
        assertThat(simplified(new Call(list, List.of(Exprs.cast(x, DECIMAL)), DataType.BOOLEAN)))
                .isEqualTo("(x IN [1, 2])");
    }

    @Test
    void mergesThousandsOfEqualitiesIntoOneList() {
        Expr merged = Simplifier.simplify(
                Exprs.or(IntStream.range(0, 2000).mapToObj(i -> equal(x, i)).toList()));
        var values = IntStream.range(0, 2000)
                .mapToObj(i -> Scalar.ofLong(DataType.INTEGER, i))
                .toList();
        assertThat(merged).isEqualTo(new Call(new Operation.In(values), List.of(x), DataType.BOOLEAN));
    }

    @Test
    void factorsCommonConjunctsButNotAheadOfTheirGuards() {
        assertThat(simplified(or(and(equal(x, 1), equal(x, y)), and(equal(x, y), equal(x, 2)))))
                .isEqualTo("((x = y) AND (x IN [1, 2]))");
        Expr guarded = or(and(equal(x, 1), less(tenOver(y), 5)), and(equal(x, 2), less(tenOver(y), 5)));
        assertThat(Simplifier.simplify(guarded)).isEqualTo(guarded);
    }

    private Expr valueAt(Expr expr, Expr value) {
        Expr constant = Exprs.transformUp(expr, part -> part.equals(x) ? value : part);
        return new Literal(Constants.evaluate(Exprs.bind(constant, _ -> 0)));
    }

    private static Literal decimal(long tenths) {
        return new Literal(Scalar.ofLong(DECIMAL, tenths));
    }

    private static String simplified(Expr expr) {
        return Simplifier.simplify(expr).toString();
    }
}
