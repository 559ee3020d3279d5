package dev.sheaf.logical.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExprsTest {
    private final Column a = Column.fresh("a", DataType.BOOLEAN);
    private final Column b = Column.fresh("b", DataType.BOOLEAN);
    private final Column c = Column.fresh("c", DataType.BOOLEAN);

    @Test
    void connectivesAreFlatAndDropTheirIdentity() {
        Expr nested = Exprs.and(List.of(a.ref(), Exprs.TRUE, Exprs.and(List.of(b.ref(), c.ref()))));
        assertThat(Exprs.conjuncts(nested)).containsExactly(a.ref(), b.ref(), c.ref());
        assertThat(Exprs.disjuncts(nested)).containsExactly(nested);
        assertThat(Exprs.and(List.of())).isEqualTo(Exprs.TRUE);
        assertThat(Exprs.or(List.of())).isEqualTo(Exprs.FALSE);
    }

    @Test
    void columnsAreThoseOfTheInputInOrderOfFirstUse() {
        Expr outer = new Expr.OuterRef(CorrelationId.fresh(), c);
        assertThat(Exprs.columns(Exprs.or(List.of(b.ref(), outer, a.ref(), Exprs.not(b.ref())))))
                .containsExactly(b, a);
    }

    @Test
    void aSubstitutionIsSimultaneousAndKeepsWhatItDoesNotChange() {
        Expr less = Exprs.compare(Comparison.LESS, a.ref(), b.ref());
        assertThat(Exprs.substitute(less, Map.of(a, b.ref(), b, a.ref())))
                .isEqualTo(Exprs.compare(Comparison.LESS, b.ref(), a.ref()));
        assertThat(Exprs.substitute(less, Map.of(c, Exprs.TRUE))).isSameAs(less);
    }

    @Test
    void whetherACastCanFailDependsOnItsTypes() {
        Expr narrowing = Exprs.cast(Column.fresh("wide", DataType.BIGINT).ref(), DataType.INTEGER);
        Expr widening = Exprs.cast(Column.fresh("narrow", DataType.INTEGER).ref(), DataType.BIGINT);
        assertThat(Exprs.isSafe(Exprs.isNull(narrowing))).isFalse();
        assertThat(Exprs.isSafe(Exprs.isNull(widening))).isTrue();
    }
}
