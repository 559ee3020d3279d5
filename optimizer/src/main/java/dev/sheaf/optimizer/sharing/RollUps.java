package dev.sheaf.optimizer.sharing;

import dev.sheaf.exec.function.PartialStates;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.optimizer.cost.Estimator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Offers to derive coarse aggregates from a finer one. The finer also computes their partial states, and each merges
 * those of the groups that its extra conjuncts, which read only the finer one's keys, let through.
 */
final class RollUps implements Candidate.Finder {
    private final QueryBlocks blocks;
    private final Summaries summaries;
    private final Estimator estimator;

    /** The rows and keys of the finer aggregate. */
    record Grouping(QueryBlock block, List<Expr> keys) {}

    RollUps(QueryBlocks blocks, Summaries summaries, Estimator estimator) {
        this.blocks = blocks;
        this.summaries = summaries;
        this.estimator = estimator;
    }

    /** The aggregate with the fewest groups is the cheapest to roll up, so it is offered first. */
    @Override
    public List<Candidate> find(List<PlanNode> nodes) {
        var candidates = new ArrayList<Candidate>();
        for (List<Summary> ofSource : summaries.bySource(nodes)) {
            List<Grouping> finer = ofSource.stream()
                    .filter(summary -> !summary.keys().isEmpty())
                    .sorted(Comparator.comparingDouble(summary -> estimator.rows(summary.node())))
                    .map(summary -> new Grouping(summary.block(), summary.keys()))
                    .toList();
            for (Grouping fine : finer) {
                List<Summary> members = ofSource.stream()
                        .filter(coarse -> derives(fine, coarse))
                        .toList();
                if (members.size() > 1) {
                    candidates.add(candidate(blocks, fine, members));
                }
            }
        }
        return candidates;
    }

    /** {@code fine} must have the rows of all members, and keys from which theirs and their other conjuncts follow. */
    static Candidate candidate(QueryBlocks blocks, Grouping fine, List<Summary> members) {
        return new Candidate("roll-up", Summary.nodes(members), ordinal -> derive(blocks, fine, members, ordinal));
    }

    private static boolean derives(Grouping fine, Summary coarse) {
        Checkpoint.tick();
        if (!fine.keys().containsAll(coarse.keys())
                || !coarse.block().conjuncts().containsAll(fine.block().conjuncts())) {
            return false;
        }
        List<Expr> extra = extraConjuncts(fine, coarse);
        // With extra conjuncts, the coarse one's arguments meet rows that its own query excludes.
        return extra.isEmpty()
                || (extra.stream().allMatch(conjunct -> readsOnlyKeys(conjunct, fine.keys()))
                        && coarse.measures().stream()
                                .flatMap(Summary.Measure::expressions)
                                .allMatch(Exprs::isSafe));
    }

    private static List<Expr> extraConjuncts(Grouping fine, Summary coarse) {
        return coarse.block().conjuncts().stream()
                .filter(conjunct -> !fine.block().conjuncts().contains(conjunct))
                .toList();
    }

    /** A group of floats or intervals holds values that are equal but can be told apart, as the two zeros can. */
    static boolean readsOnlyKeys(Expr expr, List<Expr> keys) {
        if (keys.contains(expr)) {
            return expr.type().isIdenticalIfEqual();
        }
        return !(expr instanceof Expr.ColumnRef)
                && Exprs.children(expr).stream().allMatch(child -> readsOnlyKeys(child, keys));
    }

    private static Candidate.Derivation derive(QueryBlocks blocks, Grouping fine, List<Summary> members, int ordinal) {
        List<Summary.Measure> all = members.stream()
                .flatMap(member ->
                        member.measures().stream().flatMap(measure -> inputsOf(measure, fine, member).stream()))
                .distinct()
                .toList();
        PlanNode body = Summary.build(blocks, List.of(fine.block()), fine.keys(), all);
        return new Candidate.Derivation(
                body,
                members.stream()
                        .map(member -> read(fine, member, all, body, ordinal))
                        .toList());
    }

    private static boolean hasSameGroups(Grouping fine, Summary member) {
        return member.keys().containsAll(fine.keys());
    }

    /** What the finer aggregate computes for a member's measure: the measure itself, or the columns of its state. */
    private static List<Summary.Measure> inputsOf(Summary.Measure measure, Grouping fine, Summary member) {
        if (hasSameGroups(fine, member)) {
            return List.of(measure);
        }
        List<DataType> types = measure.function().stateTypes(measure.site());
        return IntStream.range(0, types.size())
                .mapToObj(i -> new Summary.Measure(
                        PartialStates.column(measure.function(), measure.site(), i),
                        measure.arguments(),
                        measure.filter(),
                        types.get(i)))
                .toList();
    }

    private static PlanNode read(Grouping fine, Summary member, List<Summary.Measure> all, PlanNode body, int ordinal) {
        List<Column> read = body.columns().stream().map(Column::copy).toList();
        Function<Summary.Measure, Expr> columnOf =
                measure -> read.get(fine.keys().size() + all.indexOf(measure)).ref();
        PlanNode groups = QueryBlocks.filter(
                new PlanNode.Reference(ordinal, read),
                extraConjuncts(fine, member).stream()
                        .map(conjunct -> overKeys(conjunct, fine.keys(), read))
                        .toList(),
                Map.of());
        PlanNode.Aggregate node = member.node();
        var assignments = new ArrayList<Assignment>();
        for (int i = 0; i < node.keys().size(); i++) {
            assignments.add(
                    new Assignment(node.keys().get(i), overKeys(member.keys().get(i), fine.keys(), read)));
        }
        if (hasSameGroups(fine, member)) {
            for (int i = 0; i < node.calls().size(); i++) {
                assignments.add(new Assignment(
                        node.calls().get(i).column(),
                        columnOf.apply(member.measures().get(i))));
            }
            return new PlanNode.Project(groups, assignments);
        }
        var merges = new ArrayList<AggregateCall>();
        for (int i = 0; i < node.calls().size(); i++) {
            Summary.Measure measure = member.measures().get(i);
            List<Expr> states =
                    inputsOf(measure, fine, member).stream().map(columnOf).toList();
            merges.add(new AggregateCall(
                    node.calls().get(i).column(),
                    PartialStates.merge(measure.function(), measure.site()),
                    states,
                    false,
                    Exprs.TRUE));
        }
        read.stream().skip(fine.keys().size()).map(Assignment::passing).forEach(assignments::add);
        return new PlanNode.Aggregate(new PlanNode.Project(groups, assignments), node.keys(), merges);
    }

    private static Expr overKeys(Expr expr, List<Expr> keys, List<Column> keyColumns) {
        int key = keys.indexOf(expr);
        return key >= 0
                ? keyColumns.get(key).ref()
                : Exprs.mapChildren(expr, child -> overKeys(child, keys, keyColumns));
    }
}
