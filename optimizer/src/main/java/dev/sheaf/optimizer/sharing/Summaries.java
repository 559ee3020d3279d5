package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** Recognizes {@link Summary summaries}, each node once. */
final class Summaries {
    private final QueryBlocks blocks;
    private final IdentityHashMap<PlanNode.Aggregate, Optional<Summary>> known = new IdentityHashMap<>();

    Summaries(QueryBlocks blocks) {
        this.blocks = blocks;
    }

    /** The aggregates among {@code nodes} that are over blocks and not volatile, grouped by source. */
    Collection<List<Summary>> bySource(List<PlanNode> nodes) {
        var groups = new LinkedHashMap<QueryBlock.Source, List<Summary>>();
        for (PlanNode node : nodes) {
            if (node instanceof PlanNode.Aggregate aggregate) {
                known.computeIfAbsent(aggregate, this::recognize)
                        .ifPresent(summary -> groups.computeIfAbsent(
                                        summary.block().source(), _ -> new ArrayList<>())
                                .add(summary));
            }
        }
        return groups.values();
    }

    private Optional<Summary> recognize(PlanNode.Aggregate node) {
        return node.calls().stream().anyMatch(AggregateCall::isVolatile)
                ? Optional.empty()
                : blocks.of(node.input()).map(block -> Summary.of(node, block));
    }
}
