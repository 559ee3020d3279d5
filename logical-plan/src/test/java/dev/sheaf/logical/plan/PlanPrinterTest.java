package dev.sheaf.logical.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanPrinterTest {
    @Test
    void numbersColumnsOfOneNameAndShowsSubqueries() {
        Column outer = Column.fresh("id", DataType.BIGINT);
        Column inner = outer.copy();
        CorrelationId binder = CorrelationId.fresh();
        var query = new PlanNode.Values(List.of(inner), List.of(List.of(new Expr.OuterRef(binder, outer))));
        var any = new Expr.Subquery(Expr.Subquery.Form.ANY, binder, query, List.of(outer.ref()), Comparison.LESS);
        var filter = new PlanNode.Filter(new PlanNode.Values(List.of(outer), List.of(List.of(Exprs.bigint(1)))), any);

        assertThat(PlanPrinter.print(new PlanNode.Limit(filter, 2, PlanNode.Limit.ALL)))
                .isEqualTo("""
                Limit ALL OFFSET 2
                  Filter (id) < ANY(subquery)
                    Subquery ANY
                      Values [id#2] (outer(id))
                    Values [id] (1)
                """);
    }
}
