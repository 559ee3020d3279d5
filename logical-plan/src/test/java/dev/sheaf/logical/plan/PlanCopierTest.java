package dev.sheaf.logical.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanCopierTest {
    private final Column column = Column.fresh("a", DataType.BOOLEAN);
    private final PlanNode rows = new PlanNode.Values(List.of(column), List.of(List.of(Exprs.TRUE)));

    @Test
    void renamesColumnsAndTheOuterReferencesThatTheNodeBinds() {
        CorrelationId binder = CorrelationId.fresh();
        PlanNode query = new PlanNode.Filter(Projections.ONE_ROW, new Expr.OuterRef(binder, column));
        PlanNode original = new PlanNode.Filter(
                rows, new Expr.Subquery(Expr.Subquery.Form.EXISTS, binder, query, List.of(), Comparison.EQUAL));

        PlanCopier.Copy copy = PlanCopier.copy(original);

        var subquery = (Expr.Subquery) ((PlanNode.Filter) copy.node()).predicate();
        assertThat(copy.node().columns()).containsExactly(copy.of(column)).doesNotContain(column);
        assertThat(subquery.correlation()).isNotEqualTo(binder);
        assertThat(Nodes.expressions(subquery.query()))
                .containsExactly(new Expr.OuterRef(subquery.correlation(), copy.of(column)));
    }

    @Test
    void keepsOuterReferencesThatAreBoundAbove() {
        Expr free = new Expr.OuterRef(CorrelationId.fresh(), Column.fresh("b", DataType.BOOLEAN));
        assertThat(Nodes.expressions(
                        PlanCopier.copy(new PlanNode.Filter(rows, free)).node()))
                .containsExactly(free);
    }
}
