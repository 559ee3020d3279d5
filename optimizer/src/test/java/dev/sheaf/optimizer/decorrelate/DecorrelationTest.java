package dev.sheaf.optimizer.decorrelate;

import static dev.sheaf.optimizer.TestPlans.after;
import static dev.sheaf.optimizer.TestPlans.call;
import static dev.sheaf.optimizer.TestPlans.equal;
import static dev.sheaf.optimizer.TestPlans.filter;
import static dev.sheaf.optimizer.TestPlans.key;
import static dev.sheaf.optimizer.TestPlans.less;
import static dev.sheaf.optimizer.TestPlans.plan;
import static dev.sheaf.optimizer.TestPlans.project;
import static dev.sheaf.optimizer.TestPlans.reference;
import static dev.sheaf.optimizer.TestPlans.sortByKey;
import static dev.sheaf.optimizer.TestPlans.table;
import static dev.sheaf.optimizer.TestPlans.tenOver;
import static dev.sheaf.optimizer.TestPlans.union;
import static dev.sheaf.optimizer.TestPlans.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Expr.Subquery.Form;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanPrinter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class DecorrelationTest {
    private final CorrelationId binder = CorrelationId.fresh();
    private final PlanNode outer = table("o");
    private final PlanNode inner = table("i");
    private final Expr outerKey = new Expr.OuterRef(binder, outer.columns().getFirst());
    private final Expr sameKey = equal(key(inner), outerKey);
    private final Expr greaterKey = Exprs.compare(Comparison.GREATER, key(inner), outerKey);

    @Test
    void liftsCorrelatedConjunctsIntoAMarkJoinAboveThePlainOnes() {
        Expr exists = subquery(Form.EXISTS, filter(inner, greaterKey, less(value(inner), 3)));
        assertThat(decorrelated(filter(outer, exists, less(value(outer), 5)))).isEqualTo("""
                Project ok, ov
                  Filter mark
                    Join MARK mark := true ON (ik > ok)
                      Filter (ov < 5)
                        Scan o [ok, ov]
                      Filter (iv < 3)
                        Scan i [ik, iv]
                """);
    }

    @Test
    void groupsByAnEquatedInnerColumnWithoutADomain() {
        assertThat(selecting(aggregate(filter(inner, sameKey), call(Aggregates.COUNT))))
                .isEqualTo("""
                Project r0 := count
                  Project ok, ov, count := coalesce(count#2, 0)
                    Join LEFT ON (ok = ik)
                      Scan o [ok, ov]
                      Aggregate [ik] count#2 := count()
                        Scan i [ik, iv]
                """);
    }

    @Test
    void readsADomainWhereOtherInnerRowsCouldFail() {
        assertThat(selecting(aggregate(filter(inner, sameKey), call(Aggregates.MAX, tenOver(value(inner))))))
                .isEqualTo("""
                Subtree 0 outer rows
                  Scan o [ok, ov]
                Project r0 := max
                  Project ok#2, ov#2, max := max#2
                    Join LEFT ON (ok#2 = ok#3)
                      Reference 0 [ok#2, ov#2]
                      Aggregate [ok#3] max#2 := max((10 / iv))
                        Filter (ik = ok#3)
                          Join INNER
                            Scan i [ik, iv]
                            Aggregate [ok#3]
                              Reference 0 [ok#3, ov#3]
                """);
    }

    @Test
    void limitsEachOuterValueByRowNumber() {
        assertThat(decorrelated(lateral(new PlanNode.Limit(sortByKey(filter(inner, sameKey)), 1, 2))))
                .isEqualTo("""
                Project ok, ov, ik, iv
                  Join INNER ON (ok = ik)
                    Scan o [ok, ov]
                    Filter ((place > 1) AND (place <= 3))
                      Window place := ROW_NUMBER PARTITION BY [ik] ORDER BY ik
                        Scan i [ik, iv]
                """);
    }

    @Test
    void guardsASubqueryInACaseBranch() {
        Expr scalar = subquery(Form.SCALAR, project(filter(inner, sameKey), "s", value(inner)));
        assertThat(decorrelated(project(outer, "r", Exprs.when(less(value(outer), 5), scalar))))
                .isEqualTo("""
                Project r0 := case((ov < 5), s0, NULL)
                  Project ok, ov, reached, s0 := iv
                    Join SINGLE ON (reached AND (ik = ok))
                      Project ok, ov, reached := ((ov < 5) IS NOT DISTINCT FROM true)
                        Scan o [ok, ov]
                      Scan i [ik, iv]
                """);
    }

    @Test
    void computesACorrelatedSubtreeOnceForReadersAtTwoDepths() {
        PlanNode cte = filter(inner, greaterKey);
        PlanNode near = reference(0, cte);
        PlanNode deep =
                new PlanNode.DependentJoin(Plain.SEMI, CorrelationId.fresh(), near, reference(0, cte), Exprs.TRUE);
        assertThat(PlanPrinter.print(Decorrelation.apply(plan(List.of(cte), lateral(deep)))))
                .isEqualTo("""
                Subtree 0 outer rows
                  Scan o [ok, ov]
                Subtree 1 shared
                  Project ik, iv, ok#2 := ok#3
                    Filter NOT (ok#3 IS NULL)
                      Filter (ik > ok#3)
                        Join INNER
                          Scan i [ik, iv]
                          Aggregate [ok#3]
                            Reference 0 [ok#3, ov#2]
                Project ok#4, ov#3, ik#2, iv#2
                  Join INNER ON (ok#4 = ok#5)
                    Reference 0 [ok#4, ov#3]
                    Join SEMI ON (ok#5 = ok#6)
                      Reference 1 [ik#2, iv#2, ok#5]
                      Reference 1 [ik#3, iv#3, ok#6]
                """);
    }

    @Test
    @Timeout(10)
    void keysAChainOfCorrelatedSubtreesOnceEach() {
        var chain = new ArrayList<>(List.of(filter(inner, greaterKey)));
        for (int link = 0; link < 40; link++) {
            chain.add(union(reference(link, chain.getLast()), reference(link, chain.getLast())));
        }
        Plan decorrelated = Decorrelation.apply(plan(chain, lateral(reference(40, chain.getLast()))));
        assertThat(decorrelated.subtrees()).hasSize(chain.size() + 1);
    }

    @Test
    void refusesALateralFullJoin() {
        var join = new PlanNode.DependentJoin(Plain.FULL, binder, outer, filter(inner, sameKey), Exprs.TRUE);
        assertThatThrownBy(() -> decorrelated(join))
                .isInstanceOf(SheafException.class)
                .hasMessageContaining("FULL JOIN");
    }

    private Expr subquery(Form form, PlanNode query) {
        return new Expr.Subquery(form, binder, query, List.of(), Comparison.EQUAL);
    }

    private PlanNode lateral(PlanNode right) {
        return new PlanNode.DependentJoin(Plain.INNER, binder, outer, right, Exprs.TRUE);
    }

    private String selecting(PlanNode scalar) {
        return decorrelated(project(outer, "r", subquery(Form.SCALAR, scalar)));
    }

    private static PlanNode aggregate(PlanNode input, AggregateCall call) {
        return new PlanNode.Aggregate(input, List.of(), List.of(call));
    }

    private static String decorrelated(PlanNode root) {
        return after(Decorrelation::apply, root);
    }
}
