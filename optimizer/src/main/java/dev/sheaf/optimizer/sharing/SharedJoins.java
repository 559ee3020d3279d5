package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Offers to run once the same join under different filters. Each reader then applies its own to the joined rows. */
final class SharedJoins implements Candidate.Finder {
    private final Blocks blocks;

    SharedJoins(Blocks blocks) {
        this.blocks = blocks;
    }

    @Override
    public List<Candidate> find(List<PlanNode> nodes) {
        var bySource = new LinkedHashMap<Block.Source, List<PlanNode>>();
        Set<PlanNode> inner = Collections.newSetFromMap(new IdentityHashMap<>());
        for (PlanNode node : nodes) {
            Block block = blocks.of(node)
                    .filter(each -> each.tree() instanceof Block.Pair)
                    .orElse(null);
            if (block != null && !inner.contains(node)) {
                bySource.computeIfAbsent(block.source(), _ -> new ArrayList<>()).add(node);
            }
            if (block != null && !(node instanceof PlanNode.Join)) {
                inner.addAll(Nodes.inputs(node));
            }
        }
        return bySource.values().stream()
                .sorted(Comparator.comparingInt(
                        members -> -block(members.getFirst()).source().tables().size()))
                .flatMap(this::offers)
                .toList();
    }

    /** All of them together, and in case that is refused, those whose filters are the same. */
    private Stream<Candidate> offers(List<PlanNode> members) {
        Collection<List<PlanNode>> alike = members.stream()
                .collect(Collectors.groupingBy(
                        member -> block(member).conjuncts(), LinkedHashMap::new, Collectors.toList()))
                .values();
        return Stream.concat(Stream.of(members), alike.size() > 1 ? alike.stream() : Stream.empty())
                .filter(group -> group.size() > 1)
                .map(group -> new Candidate("join", group, ordinal -> derive(group, ordinal)));
    }

    private Block block(PlanNode member) {
        return blocks.of(member).orElseThrow();
    }

    private Candidate.Derivation derive(List<PlanNode> members, int ordinal) {
        List<Block> shapes = members.stream().map(this::block).toList();
        List<Expr> common = Cover.common(shapes.stream().map(Block::conjuncts).toList());
        var needed = new ArrayList<Expr>();
        for (PlanNode member : members) {
            needed.addAll(compensation(block(member), common));
            member.columns().forEach(column -> needed.add(block(member).inBaseColumns(column.ref())));
        }
        List<Column> exported = List.copyOf(Blocks.columnsOf(Set.of(), needed));
        Blocks.Built built = blocks.cover(shapes, needed);
        var body = new PlanNode.Project(
                built.node(),
                exported.stream()
                        .map(column -> new Assignment(column.copy(), built.localize(column.ref())))
                        .toList());
        return new Candidate.Derivation(
                body,
                members.stream()
                        .map(member -> read(member, ordinal, exported, common))
                        .toList());
    }

    private static List<Expr> compensation(Block block, List<Expr> common) {
        return block.conjuncts().stream()
                .filter(conjunct -> !common.contains(conjunct))
                .toList();
    }

    private PlanNode read(PlanNode member, int ordinal, List<Column> exported, List<Expr> common) {
        Block block = block(member);
        List<Column> own = exported.stream().map(Column::copy).toList();
        var columns = new HashMap<Column, Expr>();
        IntStream.range(0, own.size())
                .forEach(i -> columns.put(exported.get(i), own.get(i).ref()));
        return new PlanNode.Project(
                Blocks.filter(new PlanNode.Reference(ordinal, own), compensation(block, common), columns),
                member.columns().stream()
                        .map(column ->
                                new Assignment(column, Exprs.substitute(block.inBaseColumns(column.ref()), columns)))
                        .toList());
    }
}
