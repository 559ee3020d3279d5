package dev.sheaf.logical.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NodesTest {
    private final PlanNode inner = Projections.ONE_ROW;
    private final PlanNode input = new PlanNode.Values(List.of(Column.fresh("a", DataType.BIGINT)), List.of());
    private final PlanNode filter = new PlanNode.Filter(
            input,
            new Expr.Subquery(Expr.Subquery.Form.EXISTS, CorrelationId.fresh(), inner, List.of(), Comparison.EQUAL));
    private final PlanNode limit = new PlanNode.Limit(filter, 0, 1);

    @Test
    void aWalkGoesDownAndARewriteGoesUp() {
        var walked = new ArrayList<PlanNode>();
        Nodes.forEach(limit, walked::add);
        assertThat(walked).containsExactly(limit, filter, input);
        assertThat(visitedBy(Nodes::transformUp)).containsExactly(input, filter, limit);
    }

    @Test
    void onlyADeepRewriteEntersSubqueries() {
        assertThat(visitedBy(Nodes::transformDeep)).containsExactlyInAnyOrder(input, inner, filter, limit);
    }

    /** The optimizer remembers nodes by identity. */
    @Test
    void aRewriteKeepsTheNodesThatItDoesNotChange() {
        assertThat(Nodes.transformUp(limit, node -> node)).isSameAs(limit);
        PlanNode changed = Nodes.transformUp(limit, node -> node instanceof PlanNode.Filter old ? old.input() : node);
        assertThat(Nodes.inputs(changed)).singleElement().isSameAs(input);
    }

    @Test
    void theDepthOfAPlanIncludesTheSubtreesThatItReads() {
        assertThatThrownBy(() -> DeepStack.run(() -> chainOfSubtrees(PlanDepth.MAX_LEVELS + 1)))
                .hasMessageContaining("nested too deeply");
        assertThat(DeepStack.run(() -> chainOfSubtrees(PlanDepth.MAX_LEVELS)).subtrees())
                .hasSize(PlanDepth.MAX_LEVELS);
    }

    private Plan chainOfSubtrees(int length) {
        var plan = new Plan(
                IntStream.range(0, length)
                        .mapToObj(i -> new Plan.Subtree(
                                "link",
                                i == 0 ? input : new PlanNode.Reference(i - 1, input.columns()),
                                Plan.Materialization.ALWAYS))
                        .toList(),
                List.of());
        PlanDepth.check(plan);
        return plan;
    }

    private List<PlanNode> visitedBy(BiConsumer<PlanNode, UnaryOperator<PlanNode>> rewrite) {
        var visited = new ArrayList<PlanNode>();
        rewrite.accept(limit, node -> {
            visited.add(node);
            return node;
        });
        return visited;
    }
}
