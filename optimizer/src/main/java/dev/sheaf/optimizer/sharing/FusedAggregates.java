package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Offers to compute ungrouped aggregates of one source in one operator. What only some filter by becomes a FILTER. */
final class FusedAggregates implements Candidate.Finder {
    private final QueryBlocks blocks;
    private final Summaries summaries;

    FusedAggregates(QueryBlocks blocks, Summaries summaries) {
        this.summaries = summaries;
        this.blocks = blocks;
    }

    /** Those with the same filters come first, as fusing them loses no pruning. */
    @Override
    public List<Candidate> find(List<PlanNode> nodes) {
        var groups = new ArrayList<List<Summary>>();
        for (List<Summary> ofSource : summaries.bySource(nodes)) {
            List<Summary> ungrouped = ofSource.stream()
                    .filter(summary -> summary.keys().isEmpty())
                    .toList();
            Collection<List<Summary>> alike = ungrouped.stream()
                    .collect(Collectors.groupingBy(
                            summary -> summary.block().conjuncts(), LinkedHashMap::new, Collectors.toList()))
                    .values();
            groups.addAll(alike);
            if (alike.size() > 1) {
                groups.add(ungrouped);
            }
        }
        return groups.stream()
                .filter(group -> group.size() > 1)
                .map(group -> new Candidate("aggregate", Summary.nodes(group), ordinal -> derive(group, ordinal)))
                .toList();
    }

    private Candidate.Derivation derive(List<Summary> members, int ordinal) {
        List<QueryBlock> rows = members.stream().map(Summary::block).toList();
        List<Expr> common =
                Cover.common(rows.stream().map(QueryBlock::conjuncts).toList());
        List<List<Summary.Measure>> guarded =
                members.stream().map(member -> guard(member, common)).toList();
        List<Summary.Measure> all =
                guarded.stream().flatMap(List::stream).distinct().toList();
        PlanNode body = Summary.build(blocks, rows, List.of(), all);
        var replacements = new ArrayList<PlanNode>();
        for (int i = 0; i < members.size(); i++) {
            List<Column> read = body.columns().stream().map(Column::copy).toList();
            List<Column> own = members.get(i).node().columns();
            List<Summary.Measure> measures = guarded.get(i);
            replacements.add(new PlanNode.Project(
                    new PlanNode.Reference(ordinal, read),
                    IntStream.range(0, own.size())
                            .mapToObj(call -> new Assignment(
                                    own.get(call),
                                    read.get(all.indexOf(measures.get(call))).ref()))
                            .toList()));
        }
        return new Candidate.Derivation(body, replacements);
    }

    /** The member's conjuncts precede the call's own filter, which they may guard. */
    private static List<Summary.Measure> guard(Summary member, List<Expr> common) {
        List<Expr> own = member.block().conjuncts().stream()
                .filter(conjunct -> !common.contains(conjunct))
                .toList();
        return member.measures().stream()
                .map(each -> new Summary.Measure(
                        each.function(),
                        each.arguments(),
                        Exprs.and(List.of(Exprs.and(own), each.filter())),
                        each.type()))
                .toList();
    }
}
