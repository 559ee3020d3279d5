package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A way to share work above the scans: {@code members} could each be derived from one subtree.
 *
 * @param derivation builds that subtree, given its ordinal. Most candidates never get that far.
 */
record Candidate(String name, List<PlanNode> members, IntFunction<Derivation> derivation) {
    /** {@code replacements} have the columns of the members, and read {@code body} through references. */
    record Derivation(PlanNode body, List<PlanNode> replacements) {}

    /** One kind of candidate. */
    @FunctionalInterface
    interface Finder {
        /** The candidates among {@code nodes}, which are all the nodes of a plan. The largest come first. */
        List<Candidate> find(List<PlanNode> nodes);
    }
}
