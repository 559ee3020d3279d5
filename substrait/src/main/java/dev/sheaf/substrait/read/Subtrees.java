package dev.sheaf.substrait.read;

import dev.sheaf.logical.builder.RowOrder;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.Plan.Materialization;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SubtreeMerger;
import dev.sheaf.substrait.mapping.SubtreeHints;
import dev.sheaf.substrait.read.EnclosingRows.Address;
import dev.sheaf.substrait.read.EnclosingRows.Target;
import dev.sheaf.substrait.wire.Messages;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Rel;
import io.substrait.proto.RelCommon;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The shared subtrees of the logical plan. A relation is read at its first reference, where the rows around it are
 * known, so it lands after those that it reads whatever its ordinal.
 *
 * <p>A logical subtree's outer references have one binder. Two subqueries of one filter are two binders of the same row,
 * so a correlated relation that both read becomes two subtrees.
 */
final class Subtrees {
    /**
     * @param width its own columns, which are followed by any sort keys that it had dropped
     * @param crossings where each reference that leaves it led
     */
    private record Shared(int ordinal, RowOrder rows, int width, Map<Address, Target> crossings) {}

    private final PlanReader reader;
    private final SubtreeMerger subtrees = new SubtreeMerger();
    private final Map<Integer, List<Shared>> byOrdinal = new HashMap<>();

    Subtrees(PlanReader reader) {
        this.reader = reader;
    }

    List<Plan.Subtree> all() {
        return subtrees.subtrees();
    }

    /** The root of a plan that was bound apart, such as a view's, whose subtrees join these. */
    PlanNode adopt(Plan plan) {
        return subtrees.add(plan.subtrees()).apply(plan.roots().getFirst().node());
    }

    /** A reference keeps its relation's order in Substrait and not in Sheaf, so an ordered one is sorted again. */
    PlanNode read(int ordinal, EnclosingRows outer) {
        Shared shared = byOrdinal.getOrDefault(ordinal, List.of()).stream()
                .filter(each -> hasSameBinders(ordinal, each, outer))
                .findFirst()
                .orElseGet(() -> share(ordinal, outer));
        List<Column> columns =
                shared.rows().node().columns().stream().map(Column::copy).toList();
        var reference = new PlanNode.Reference(shared.ordinal(), columns);
        PlanNode node = shared.rows().in(reference).restore(reference, columns.subList(0, shared.width()));
        reader.anchors().define(reader.plan().relation(ordinal), node.columns());
        return node;
    }

    private static boolean hasSameBinders(int ordinal, Shared shared, EnclosingRows outer) {
        boolean same = true;
        for (Map.Entry<Address, Target> crossing : shared.crossings().entrySet()) {
            Target before = crossing.getValue();
            Target now = outer.find(crossing.getKey());
            if (crossing.getKey() instanceof EnclosingRows.BySteps
                    && (now == null || !now.owner().equals(before.owner()))) {
                throw PlanErrors.invalid("steps_out is ambiguous in the shared subtree " + ordinal
                        + ": it leads to a different relation from each reader. Use rel_reference");
            }
            same &= now != null && now.reference().equals(before.reference());
        }
        return same;
    }

    private Shared share(int ordinal, EnclosingRows outer) {
        Rel rel = reader.plan().relation(ordinal);
        var boundary = new EnclosingRows.Boundary(outer, new LinkedHashMap<>());
        PlanNode node = new RelationReader(reader, boundary).read(rel);
        RowOrder rows = RowOrder.of(node);
        RelCommon.Hint hint = Messages.common(rel).getHint();
        String name = hint.getAlias().isEmpty() ? "relation " + ordinal : hint.getAlias();
        Materialization materialization = SubtreeHints.materialization(hint);
        int position = subtrees.append(new Plan.Subtree(name, rows.node(), materialization));
        var shared = new Shared(position, rows, node.columns().size(), boundary.crossings());
        byOrdinal.computeIfAbsent(ordinal, _ -> new ArrayList<>()).add(shared);
        return shared;
    }
}
