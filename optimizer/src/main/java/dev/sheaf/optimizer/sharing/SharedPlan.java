package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * A plan with its sharing decided.
 *
 * @param sharedScans how many of its leading subtrees are scans that several readers joined
 * @param buffered by identity, the references that cannot run while their subtree does
 */
public record SharedPlan(Plan plan, int sharedScans, Set<PlanNode> buffered) {
    /** Turns each group of scans into one subtree that has the union of their columns, and each scan into a reader. */
    static SharedPlan decode(Pricing.Priced priced) {
        List<List<ScanGroups.Member>> groups = priced.scans().groups();
        Set<PlanNode> buffered = Collections.newSetFromMap(new IdentityHashMap<>());
        var replacements = new IdentityHashMap<PlanNode, PlanNode>();
        var subtrees = new ArrayList<Plan.Subtree>();
        for (List<ScanGroups.Member> group : groups) {
            PlanNode.Scan shared =
                    unionOf(group.stream().map(SharedPlan::scanOf).toList());
            for (ScanGroups.Member member : group) {
                var reference = new PlanNode.Reference(subtrees.size(), columnsFor(scanOf(member), shared));
                replacements.put(member.leaf().node(), member.leaf().access().over(reference));
                if (member.reader().buffered()) {
                    buffered.add(reference);
                }
            }
            subtrees.add(new Plan.Subtree(describe(group), shared, Plan.Materialization.ALWAYS));
        }
        for (Dependencies.Leaf leaf : priced.dependencies().references()) {
            var old = (PlanNode.Reference) leaf.access().leaf();
            var shifted = new PlanNode.Reference(old.ordinal() + groups.size(), old.columns());
            replacements.put(old, shifted);
            if (priced.dependencies().isBuffered(leaf)) {
                buffered.add(shifted);
            }
        }
        Plan rewritten = replace(priced.plan(), replacements);
        subtrees.addAll(rewritten.subtrees());
        return new SharedPlan(new Plan(List.copyOf(subtrees), rewritten.roots()), groups.size(), buffered);
    }

    /** Leaves every node that is not above a replaced one as it is. */
    static Plan replace(Plan plan, IdentityHashMap<PlanNode, PlanNode> replacements) {
        return plan.mapNodes(top -> replace(top, replacements));
    }

    private static PlanNode replace(PlanNode node, IdentityHashMap<PlanNode, PlanNode> replacements) {
        PlanNode replacement = replacements.get(node);
        return replacement != null ? replacement : Nodes.mapInputs(node, input -> replace(input, replacements));
    }

    private static PlanNode.Scan scanOf(ScanGroups.Member member) {
        return (PlanNode.Scan) member.leaf().access().leaf();
    }

    private static PlanNode.Scan unionOf(List<PlanNode.Scan> scans) {
        Table table = scans.getFirst().table();
        List<Integer> fields = scans.stream()
                .flatMap(scan -> scan.fields().stream())
                .distinct()
                .sorted()
                .toList();
        return new PlanNode.Scan(
                table,
                fields,
                fields.stream()
                        .map(table.fields()::get)
                        .map(field -> Column.fresh(field.name(), field.type()))
                        .toList());
    }

    private static List<Column> columnsFor(PlanNode.Scan own, PlanNode.Scan shared) {
        var columns = new ArrayList<Column>();
        for (int i = 0; i < shared.fields().size(); i++) {
            int position = own.fields().indexOf(shared.fields().get(i));
            columns.add(
                    position >= 0
                            ? own.columns().get(position)
                            : shared.columns().get(i).copy());
        }
        return columns;
    }

    /** The scan needs no filter node: it reads only what some reader admits, which is at most this predicate's rows. */
    private static String describe(List<ScanGroups.Member> group) {
        List<Expr> cover = Cover.of(group.stream()
                .map(member -> member.reader().shape().conjuncts())
                .toList());
        return cover.isEmpty() ? "scan" : "scan of " + Exprs.and(cover);
    }
}
