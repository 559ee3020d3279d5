package dev.sheaf.logical.builder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.Plan.Materialization;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanBuilderTest {
    private final PlanBuilder orders = table("id", "customer", "amount");
    private final PlanBuilder customers = table("customer", "country");

    @Test
    void aSubtreeThatSeveralInputsHoldIsKeptOnce() {
        PlanBuilder all = orders.reference("all", Materialization.ALWAYS);
        PlanBuilder few = all.limit(0, 10).reference("few", Materialization.ALWAYS);
        Plan plan = few.unionAll(all).build();
        assertThat(plan.subtrees()).extracting(Plan.Subtree::name).containsExactly("all", "few");
        assertThat(nodes(plan, PlanNode.Reference.class))
                .extracting(PlanNode.Reference::ordinal)
                .containsExactly(1, 0);
    }

    @Test
    void aBatchSharesSubtreesAndRebasesTheReferencesOfLaterPlans() {
        PlanBuilder first = orders.reference("first", Materialization.ALWAYS);
        PlanBuilder second = customers.reference("second", Materialization.ALWAYS);
        Plan batch = Plan.batch(
                List.of(first.build(), second.build(), first.limit(0, 1).build()));
        assertThat(batch.subtrees()).extracting(Plan.Subtree::name).containsExactly("first", "second");
        assertThat(nodes(batch, PlanNode.Reference.class))
                .extracting(PlanNode.Reference::ordinal)
                .containsExactly(0, 1, 0);
    }

    @Test
    void theSidesOfASelfJoinHaveColumnsOfTheirOwn() {
        PlanBuilder joined = orders.alias("a")
                .join(JoinForm.INNER, orders.alias("b"), row -> equal(row.column("a.id"), row.column("b.customer")));
        assertThat(joined.build().roots().getFirst().node().columns())
                .hasSize(6)
                .doesNotHaveDuplicates();
        assertThatThrownBy(() -> joined.drop(List.of("id"))).hasMessageContainingAll("ambiguous", "a.id or b.id");
    }

    @Test
    void theColumnsOfAJoinByNameComeFirstAndOnce() {
        assertThat(names(orders.joinUsing(JoinForm.FULL, customers, List.of("CUSTOMER"))))
                .containsExactly("customer", "id", "amount", "country");
    }

    @Test
    void aColumnIsReplacedInItsPlaceOrAppended() {
        PlanBuilder changed = orders.withColumn("CUSTOMER", _ -> Exprs.TRUE)
                .withColumn("paid", _ -> Exprs.FALSE)
                .rename("id", "key");
        assertThat(names(changed)).containsExactly("key", "customer", "amount", "paid");
        assertThat(changed.fields().get(1).type()).isEqualTo(DataType.BOOLEAN);
        assertThat(names(orders)).containsExactly("id", "customer", "amount");
    }

    @Test
    void theExactCaseSettlesATieBetweenNames() {
        assertThat(names(table("a", "A").drop(List.of("A")))).containsExactly("a");
        assertThatThrownBy(() -> orders.drop(List.of("amuont"))).hasMessageContainingAll("Unknown column", "amount");
    }

    @Test
    void anOuterColumnIsFreeUntilItsBuilderEnclosesIt() {
        PlanBuilder own = orders.filter(row -> equal(row.column("customer"), customers.outer("customer")));
        assertThatThrownBy(own::build).hasMessageContaining("\"customer\" is not bound");
        assertThatThrownBy(() -> table("customer")
                        .joinLateral(JoinForm.INNER, own, _ -> Exprs.TRUE)
                        .build())
                .hasMessageContaining("is not bound");

        Plan plan = customers.joinLateral(JoinForm.INNER, own, _ -> Exprs.TRUE).build();
        PlanNode.DependentJoin join = nodes(plan, PlanNode.DependentJoin.class).getFirst();
        var read = (Expr.OuterRef)
                Exprs.children(nodes(plan, PlanNode.Filter.class).getFirst().predicate())
                        .getLast();
        assertThat(read)
                .isEqualTo(new Expr.OuterRef(
                        join.correlation(), join.left().columns().getFirst()));
    }

    @Test
    void aReaderOfSortedRowsSortsThemAgain() {
        Plan plan = orders.sort(List.of(new PlanBuilder.Ordering(row -> row.column("amount"), true, false)))
                .drop(List.of("amount"))
                .reference("sorted", Materialization.ALWAYS)
                .build();
        assertThat(plan.roots().getFirst().names()).containsExactly("id", "customer");
        assertThat(nodes(plan, PlanNode.Sort.class))
                .singleElement()
                .satisfies(sort ->
                        assertThat(sort.keys()).extracting(SortKey::descending).containsExactly(true));
    }

    @Test
    void theBranchesOfAUnionMeetInOneTypeUnderTheFirstOnesNames() {
        PlanBuilder fractions =
                table("other").withColumn("other", row -> Conversions.cast(row.column("other"), DataType.DOUBLE));
        assertThat(table("whole").unionAll(fractions).fields()).containsExactly(new Field("whole", DataType.DOUBLE));
        assertThatThrownBy(() -> orders.unionAll(customers))
                .isInstanceOf(SheafException.class)
                .hasMessageContaining("UNION");
    }

    @Test
    void badArgumentsAreNamed() {
        assertThatThrownBy(() -> orders.limit(-1, 1)).hasMessageContaining("offset must not be negative");
        assertThatThrownBy(() -> orders.sort(List.of())).hasMessageContaining("at least one key");
        assertThatThrownBy(() -> customers.drop(List.of("customer", "country")))
                .hasMessageContaining("at least one column");
        assertThatThrownBy(() -> orders.filter(row -> row.column("id"))).hasMessageContaining("BOOLEAN, not BIGINT");
    }

    private static PlanBuilder table(String... names) {
        PlanNode rows = Relations.values(List.of(names), List.of(Collections.nCopies(names.length, Exprs.bigint(1))));
        return PlanBuilder.of(new Plan(List.of(), List.of(new Plan.Root(rows, List.of(names)))));
    }

    private static Expr equal(Expr left, Expr right) {
        return Predicates.compare(Comparison.EQUAL, left, right);
    }

    private static List<String> names(PlanBuilder builder) {
        return builder.fields().stream().map(Field::name).toList();
    }

    private static <T extends PlanNode> List<T> nodes(Plan plan, Class<T> kind) {
        var nodes = new ArrayList<PlanNode>();
        plan.roots().forEach(root -> Nodes.forEach(root.node(), nodes::add));
        return nodes.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
