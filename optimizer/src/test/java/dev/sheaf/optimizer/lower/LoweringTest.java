package dev.sheaf.optimizer.lower;

import static dev.sheaf.optimizer.TestPlans.after;
import static dev.sheaf.optimizer.TestPlans.call;
import static dev.sheaf.optimizer.TestPlans.key;
import static dev.sheaf.optimizer.TestPlans.table;
import static dev.sheaf.optimizer.TestPlans.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.SetOperation;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoweringTest {
    private final PlanNode rows = table("t");

    @Test
    void intersectsByANullSafeSemiJoin() {
        assertThat(after(Lowering::apply, new SetOperation(SetOperation.Kind.INTERSECT, false, rows, table("u"))))
                .isEqualTo("""
                Aggregate [tk, tv]
                  Join SEMI ON ((tk IS NOT DISTINCT FROM uk) AND (tv IS NOT DISTINCT FROM uv))
                    Scan t [tk, tv]
                    Scan u [uk, uv]
                """);
    }

    @Test
    void subtractsNumberedCopiesForExceptAll() {
        assertThat(after(Lowering::apply, new SetOperation(SetOperation.Kind.EXCEPT, true, rows, table("u"))))
                .isEqualTo("""
                Project tk, tv
                  Join ANTI ON ((tk IS NOT DISTINCT FROM uk) AND (tv IS NOT DISTINCT FROM uv) AND (copy IS NOT DISTINCT FROM copy#2))
                    Window copy := ROW_NUMBER PARTITION BY [tk, tv] ORDER BY
                      Scan t [tk, tv]
                    Window copy#2 := ROW_NUMBER PARTITION BY [uk, uv] ORDER BY
                      Scan u [uk, uv]
                """);
    }

    @Test
    void dropsDistinctWhereItCannotMatter() {
        assertThat(lowered(distinct(Aggregates.MAX), call(Aggregates.COUNT))).isEqualTo("""
                Aggregate [tk] max := max(tv), count := count()
                  Scan t [tk, tv]
                """);
    }

    @Test
    void needsNoExpandForOneArgumentList() {
        assertThat(lowered(distinct(Aggregates.COUNT), distinct(Aggregates.SUM)))
                .isEqualTo("""
                Aggregate [tk] count := count(tv), sum := sum(tv)
                  Aggregate [tk, tv]
                    Scan t [tk, tv]
                """);
    }

    @Test
    void readsTheInputOnceForAMixWithPlainCalls() {
        assertThat(lowered(distinct(Aggregates.SUM), call(Aggregates.COUNT, key(rows))))
                .isEqualTo("""
                Project tk, sum, count := coalesce(count#2, 0)
                  Aggregate [tk] sum := sum(tv) FILTER (set = 0), count#2 := any_value(count#3) FILTER (set = 1)
                    Aggregate [tk, set, tv] count#3 := count(tk#2) FILTER (set = 1)
                      Expand [tk, set, tv, tk#2] (tk#3, 0, tv#2, NULL), (tk#3, 1, NULL, tk#3)
                        Scan t [tk#3, tv#2]
                """);
    }

    private AggregateCall distinct(AggregateFunction function) {
        AggregateCall plain = call(function, value(rows));
        return new AggregateCall(plain.column(), function, plain.arguments(), true, Exprs.TRUE);
    }

    private String lowered(AggregateCall... calls) {
        return after(
                Lowering::apply,
                new PlanNode.Aggregate(rows, List.of(rows.columns().getFirst()), List.of(calls)));
    }
}
