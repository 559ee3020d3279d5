package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.subtree.SubtreeList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Decides what the queries of a plan, and the parts of one query, do together.
 *
 * <p>It starts from the separate plans, so the result never costs more than they do. Candidates above the scans change
 * each other's worth, so each is tried in turn and kept if the whole plan gets cheaper. Every such trial is priced with
 * its best shared scans, whose readers are chosen exactly.
 */
public final class SharingSearch {
    /** Each trial prices the whole plan, so a large plan gets fewer: about this many divided by its nodes. */
    private static final int NODES_PRICED = 60_000;

    private static final int MIN_TRIALS = 8;

    private final Plan separate;
    private final boolean always;
    private final BaseColumns base = new BaseColumns();
    private final ScanShapes shapes;
    /** The subtrees of the plan and of every trial so far, kept or not, so that no ordinal changes its meaning. */
    private final List<Plan.Subtree> subtrees;

    private final Pricing pricing;
    private Pricing.Priced best;
    private List<PlanNode> nodes;
    private int trialsLeft;

    /** What the search found, and what it expects that to cost. */
    public record Outcome(SharedPlan shared, double objective) {}

    private SharingSearch(Plan plan, boolean always, boolean pruning) {
        this.separate = plan;
        this.always = always;
        this.shapes = new ScanShapes(base, pruning);
        this.subtrees = new ArrayList<>(plan.subtrees());
        this.pricing = new Pricing(new Plan(subtrees, plan.roots()), shapes);
        this.best = price(pricing, plan);
        this.nodes = nodesOf(best);
        this.trialsLeft = Math.max(NODES_PRICED / Math.max(nodes.size(), 1), MIN_TRIALS);
    }

    /** If {@code always}, it takes every candidate, whatever that costs. */
    public static Outcome search(Plan plan, boolean always, boolean pruning) {
        return new SharingSearch(plan, always, pruning).run(false);
    }

    /** For a batch that recurs: the greedy search's scans then seed an exact selection. */
    public static Outcome searchExactly(Plan plan, boolean pruning) {
        return new SharingSearch(plan, false, pruning).run(true);
    }

    /** Whether any table or subtree is read twice. If not, there is nothing to search for. */
    public static boolean hasRepeats(Plan plan) {
        var sources = new ArrayList<Object>();
        Consumer<PlanNode> collect = node -> {
            if (node instanceof PlanNode.Scan scan) {
                sources.add(scan.table());
            } else if (node instanceof PlanNode.Reference reference) {
                sources.add(reference.ordinal());
            }
        };
        plan.subtrees().forEach(subtree -> Nodes.forEach(subtree.node(), collect));
        plan.roots().forEach(root -> Nodes.forEach(root.node(), collect));
        return new HashSet<>(sources).size() < sources.size();
    }

    /** The cost of a plan as it stands, in nanoseconds of one core. */
    public static double costOf(SharedPlan shared, boolean pruning) {
        return new Pricing(shared.plan(), new ScanShapes(new BaseColumns(), pruning))
                .audit(shared.plan(), shared.sharedScans(), shared.buffered());
    }

    /** The cost of a plan in which each scan runs by itself. */
    public static double separateCost(Plan plan, boolean pruning) {
        return separately(plan, pruning).cost();
    }

    /** Shares nothing but the scans of tables that can be scanned only once. */
    public static SharedPlan onlyRequired(Plan plan, boolean pruning) {
        return SharedPlan.decode(separately(plan, pruning));
    }

    private static Pricing.Priced separately(Plan plan, boolean pruning) {
        return new Pricing(plan, new ScanShapes(new BaseColumns(), pruning))
                .price(
                        plan,
                        stages -> ScanGroups.apart(
                                stages.stream().flatMap(List::stream).toList()));
    }

    private Outcome run(boolean exactly) {
        var blocks = new QueryBlocks(base);
        var summaries = new Summaries(blocks);
        List<Candidate.Finder> finders = List.of(
                new IdenticalSubplans(),
                new Cubes(blocks, summaries, pricing.estimator()),
                new RollUps(blocks, summaries, pricing.estimator()),
                new FusedAggregates(blocks, summaries),
                new SharedJoins(blocks, base));
        finders.forEach(this::exhaust);
        double objective = best.cost();
        if (best.plan().subtrees().size() > separate.subtrees().size()) {
            Plan ordered =
                    new SubtreeList(best.plan().subtrees()).toPlan(best.plan().roots());
            best = price(new Pricing(ordered, shapes), ordered);
        }
        if (exactly) {
            best = new Pricing(best.plan(), shapes).price(best.plan(), ExactScanGroups::cheapest);
            objective = best.cost();
        }
        return new Outcome(SharedPlan.decode(best), objective);
    }

    /** Tries a finder's candidates, and looks again as long as one was taken, since that brings new nodes. */
    private void exhaust(Candidate.Finder finder) {
        var refused = new IdentityHashMap<PlanNode, Set<Integer>>();
        for (boolean changed = true; changed; ) {
            changed = false;
            Set<PlanNode> present = identitySet(nodes);
            Set<PlanNode> postponed = identitySet(List.of());
            for (Candidate candidate : finder.find(nodes)) {
                // An outdated candidate is found anew in the next pass, and its fallbacks must not go before it.
                if (!present.containsAll(candidate.members())) {
                    postponed.add(candidate.members().getFirst());
                }
                Set<Integer> refusedSizes =
                        refused.computeIfAbsent(candidate.members().getFirst(), _ -> new HashSet<>());
                if (trialsLeft > 0
                        && !postponed.contains(candidate.members().getFirst())
                        && refusedSizes.add(candidate.members().size())
                        && tryOut(candidate)) {
                    present = identitySet(nodes);
                    changed = true;
                }
            }
        }
    }

    private boolean tryOut(Candidate candidate) {
        trialsLeft--;
        Candidate.Derivation derivation = candidate.derivation().apply(subtrees.size());
        subtrees.add(new Plan.Subtree(candidate.name(), derivation.body(), Plan.Materialization.ALWAYS));
        var replacements = new IdentityHashMap<PlanNode, PlanNode>();
        IntStream.range(0, candidate.members().size())
                .forEach(i -> replacements.put(
                        candidate.members().get(i), derivation.replacements().get(i)));
        Plan rewritten = SharedPlan.replace(best.plan(), replacements);
        var extended = new ArrayList<>(rewritten.subtrees());
        extended.addAll(subtrees.subList(extended.size(), subtrees.size()));
        Pricing.Priced trial = price(pricing, new Plan(extended, rewritten.roots()));
        if (!always && trial.cost() >= best.cost()) {
            return false;
        }
        best = trial;
        nodes = nodesOf(best);
        return true;
    }

    private Pricing.Priced price(Pricing with, Plan plan) {
        return with.price(plan, always ? ScanGroups::allTogether : ScanGroups::cheapest);
    }

    /** Parents come before their inputs. */
    private static List<PlanNode> nodesOf(Pricing.Priced priced) {
        var nodes = new ArrayList<PlanNode>();
        priced.plan().roots().forEach(root -> Nodes.forEach(root.node(), nodes::add));
        priced.dependencies()
                .subtrees()
                .forEach(ordinal ->
                        Nodes.forEach(priced.plan().subtrees().get(ordinal).node(), nodes::add));
        return nodes;
    }

    private static Set<PlanNode> identitySet(List<PlanNode> nodes) {
        Set<PlanNode> set = Collections.newSetFromMap(new IdentityHashMap<>(nodes.size()));
        set.addAll(nodes);
        return set;
    }
}
