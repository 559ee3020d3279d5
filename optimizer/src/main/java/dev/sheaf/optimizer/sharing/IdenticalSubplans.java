package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/** Offers to compute once the subplans that differ in nothing but their column ids. */
final class IdenticalSubplans implements Candidate.Finder {
    private final SubplanForms forms = new SubplanForms();

    @Override
    public List<Candidate> find(List<PlanNode> nodes) {
        var groups = new LinkedHashMap<SubplanForms.Form, List<PlanNode>>();
        for (PlanNode node : nodes) {
            if (forms.formOf(node).works()) {
                groups.computeIfAbsent(forms.formOf(node), _ -> new ArrayList<>())
                        .add(node);
            }
        }
        return groups.values().stream()
                .filter(members -> members.size() > 1)
                .sorted(Comparator.comparingInt(
                        members -> -forms.formOf(members.getFirst()).size()))
                .map(members -> new Candidate("subplan", members, ordinal -> derive(members, ordinal)))
                .toList();
    }

    private static Candidate.Derivation derive(List<PlanNode> members, int ordinal) {
        return new Candidate.Derivation(
                PlanCopier.copy(members.getFirst()).node(),
                members.stream()
                        .<PlanNode>map(member -> new PlanNode.Reference(ordinal, member.columns()))
                        .toList());
    }
}
