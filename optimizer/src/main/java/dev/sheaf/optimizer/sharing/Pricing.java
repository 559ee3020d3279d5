package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import dev.sheaf.optimizer.shape.Access;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prices variants of one plan. It remembers each node by identity, so a variant costs only what is new in it. */
final class Pricing {
    private final Estimator estimator;
    private final OperatorCosts operators;
    private final ScanShapes shapes;

    /** A plan with a choice of shared scans. */
    record Priced(Plan plan, Dependencies dependencies, ScanGroups scans, double cost) {}

    /** Every variant's references must mean what they do in {@code plan}, whose list of subtrees may grow. */
    Pricing(Plan plan, ScanShapes shapes) {
        this.estimator = new Estimator(plan);
        this.operators = new OperatorCosts(estimator);
        this.shapes = shapes;
    }

    Estimator estimator() {
        return estimator;
    }

    /** {@code grouping} decides for the stages of each table that can be scanned more than once. */
    Priced price(Plan plan, Function<List<List<ScanGroups.Member>>, ScanGroups> grouping) {
        var dependencies = new Dependencies(plan, operators);
        ScanGroups scans = ScanGroups.NONE;
        for (var table : dependencies.stages().entrySet()) {
            List<List<ScanGroups.Member>> stages = table.getValue().stream()
                    .map(stage -> stage.stream().map(this::member).toList())
                    .toList();
            scans = scans.plus(table.getKey().isOneShot() ? ScanGroups.allTogether(stages) : grouping.apply(stages));
        }
        double cost = scans.cost() + operatorCost(plan, dependencies);
        for (Dependencies.Leaf reference : dependencies.references()) {
            cost += readerCost(reference, dependencies.isBuffered(reference));
        }
        return new Priced(plan, dependencies, scans, cost);
    }

    /**
     * The cost of a finished plan, read off the plan alone: it pays for exactly the scans and buffers that it shows.
     * Its first {@code sharedScans} subtrees are bare scans.
     */
    double audit(Plan plan, int sharedScans, Set<PlanNode> buffered) {
        var dependencies = new Dependencies(plan, operators);
        var readersOfScan = new TreeMap<Integer, List<ScanShape.Reader>>();
        double cost = operatorCost(plan, dependencies);
        for (Dependencies.Leaf leaf : dependencies.references()) {
            var reference = (PlanNode.Reference) leaf.access().leaf();
            if (reference.ordinal() < sharedScans) {
                PlanNode.Scan scan = asOwnScan(leaf.access(), (PlanNode.Scan)
                        plan.subtrees().get(reference.ordinal()).node());
                var reader = new ScanShape.Reader(shapes.of(scan, leaf, estimator), buffered.contains(reference));
                readersOfScan
                        .computeIfAbsent(reference.ordinal(), _ -> new ArrayList<>())
                        .add(reader);
            } else {
                cost += readerCost(leaf, buffered.contains(reference));
            }
        }
        List<Plan.Subtree> shared = plan.subtrees().subList(0, sharedScans);
        for (Dependencies.Leaf leaf : dependencies.scans()) {
            boolean isShared =
                    shared.stream().anyMatch(subtree -> subtree.node().equals(leaf.node()));
            cost += isShared ? 0 : member(leaf).reader().shape().costAlone();
        }
        return cost
                + readersOfScan.values().stream()
                        .mapToDouble(ScanShape::costTogether)
                        .sum();
    }

    /** The part of {@code shared} that a reader of it uses, under the reader's columns. */
    private static PlanNode.Scan asOwnScan(Access access, PlanNode.Scan shared) {
        Set<Column> used = access.expressions().stream()
                .flatMap(expr -> Exprs.columns(expr).stream())
                .collect(Collectors.toSet());
        List<Column> columns = access.leaf().columns();
        List<Integer> positions = IntStream.range(0, columns.size())
                .filter(i -> used.contains(columns.get(i)))
                .boxed()
                .toList();
        return new PlanNode.Scan(
                shared.table(),
                positions.stream().map(shared.fields()::get).toList(),
                positions.stream().map(columns::get).toList());
    }

    private ScanGroups.Member member(Dependencies.Leaf leaf) {
        return new ScanGroups.Member(
                leaf,
                new ScanShape.Reader(shapes.of((PlanNode.Scan) leaf.access().leaf(), leaf, estimator), false));
    }

    private double operatorCost(Plan plan, Dependencies dependencies) {
        double cost = 0;
        for (Plan.Root root : plan.roots()) {
            cost += operators.of(root.node());
        }
        for (int ordinal : dependencies.subtrees()) {
            cost += operators.of(plan.subtrees().get(ordinal).node());
        }
        return cost;
    }

    /** What a reader of a subtree pays: its compensation, and its buffer if it has one. */
    private double readerCost(Dependencies.Leaf leaf, boolean buffered) {
        Access access = leaf.access();
        double perRow = Costs.READER_ROW + access.conjuncts().size() * Costs.EVALUATE;
        double buffer = buffered ? Costs.buffer(estimator.rows(leaf.node()), access.outputs()) : 0;
        return Costs.READER + estimator.rows(access.leaf()) * perRow + buffer;
    }
}
