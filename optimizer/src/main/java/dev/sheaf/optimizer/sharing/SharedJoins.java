package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.catalog.Table;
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
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Offers to run once a join that several queries contain. Each reader applies its own filters to the joined rows, and
 * joins its other tables to them. So {@code lineitem ⋈ orders} can serve {@code (orders ⋈ customer) ⋈ lineitem}, which
 * becomes {@code shared ⋈ customer}.
 */
final class SharedJoins implements Candidate.Finder {
    private final QueryBlocks blocks;
    private final BaseColumns base;

    SharedJoins(QueryBlocks blocks, BaseColumns base) {
        this.blocks = blocks;
        this.base = base;
    }

    /** Only a join that some query runs as it stands is offered, in that query's order. */
    @Override
    public List<Candidate> find(List<PlanNode> nodes) {
        var bySource = new LinkedHashMap<QueryBlock.Source, List<PlanNode>>();
        Set<PlanNode> inner = Collections.newSetFromMap(new IdentityHashMap<>());
        for (PlanNode node : nodes) {
            QueryBlock block = blocks.of(node)
                    .filter(each -> each.tree() instanceof QueryBlock.Pair)
                    .orElse(null);
            if (block != null && !inner.contains(node)) {
                bySource.computeIfAbsent(block.source(), _ -> new ArrayList<>()).add(node);
            }
            if (block != null && !(node instanceof PlanNode.Join)) {
                inner.addAll(Nodes.inputs(node));
            }
        }
        return bySource.keySet().stream()
                .sorted(Comparator.comparingInt(source -> -source.tables().size()))
                .flatMap(source -> offers(Objects.requireNonNull(bySource.get(source)), larger(source, bySource)))
                .toList();
    }

    /** The joins that contain {@code core} only once their last two inputs meet. */
    private List<PlanNode> larger(QueryBlock.Source core, Map<QueryBlock.Source, List<PlanNode>> bySource) {
        return bySource.entrySet().stream()
                .filter(entry -> !entry.getKey().equals(core) && contains(entry.getKey(), core))
                .flatMap(entry -> entry.getValue().stream())
                .filter(node -> block(node).tree() instanceof QueryBlock.Pair pair
                        && !pair.left().tables().containsAll(core.tables())
                        && !pair.right().tables().containsAll(core.tables()))
                .toList();
    }

    private boolean contains(QueryBlock.Source whole, QueryBlock.Source part) {
        return whole.tables().containsAll(part.tables())
                && whole.equalities().stream()
                        .filter(columns -> base.belongTo(columns, part.tables()))
                        .collect(Collectors.toSet())
                        .equals(part.equalities());
    }

    /** Everyone; in case that is refused, those that join nothing else; and then those whose filters are the same. */
    private Stream<Candidate> offers(List<PlanNode> exact, List<PlanNode> larger) {
        var groups = new ArrayList<List<PlanNode>>();
        if (!larger.isEmpty()) {
            groups.add(Stream.concat(exact.stream(), larger.stream()).toList());
        }
        groups.add(exact);
        Collection<List<PlanNode>> alike = exact.stream()
                .collect(Collectors.groupingBy(
                        member -> block(member).conjuncts(), LinkedHashMap::new, Collectors.toList()))
                .values();
        if (alike.size() > 1) {
            groups.addAll(alike);
        }
        return groups.stream()
                .filter(group -> group.size() > 1)
                .map(group -> new Candidate("join", group, ordinal -> derive(group, ordinal)));
    }

    private QueryBlock block(PlanNode member) {
        return blocks.of(member).orElseThrow();
    }

    /** The first member's join is the shared one. */
    private Candidate.Derivation derive(List<PlanNode> members, int ordinal) {
        QueryBlock core = block(members.getFirst());
        Set<Table> tables = core.source().tables();
        List<QueryBlock> parts =
                members.stream().map(member -> partOf(block(member), core)).toList();
        var applied = new HashSet<>(
                Cover.common(parts.stream().map(QueryBlock::conjuncts).toList()));
        tables.forEach(table -> applied.addAll(blocks.coverOf(parts, Set.of(table))));
        List<Column> exported = members.stream()
                .flatMap(member -> usedAbove(member, tables, applied))
                .flatMap(expr -> Exprs.columns(expr).stream())
                .distinct()
                .filter(column -> tables.contains(base.origin(column).table()))
                .toList();
        QueryBlocks.Built built =
                blocks.cover(parts, exported.stream().<Expr>map(Column::ref).toList());
        PlanNode body = built.project(exported.stream()
                .map(column -> new Assignment(column.copy(), built.localize(column.ref())))
                .toList());
        return new Candidate.Derivation(
                body,
                members.stream()
                        .map(member -> read(member, reader(tables, ordinal, exported), applied))
                        .toList());
    }

    /** The rows of {@code core}'s join that {@code block} needs. */
    private QueryBlock partOf(QueryBlock block, QueryBlock core) {
        var conjuncts = new LinkedHashSet<>(block.conjuncts());
        conjuncts.removeIf(conjunct -> !base.readsOnly(conjunct, core.source().tables()));
        return new QueryBlock(core.source(), core.tree(), conjuncts, Map.of());
    }

    /** What a member still computes once {@code tables} are joined and filtered by {@code applied}. */
    private Stream<Expr> usedAbove(PlanNode member, Set<Table> tables, Set<Expr> applied) {
        QueryBlock block = block(member);
        return Stream.of(
                        block.conjuncts().stream().filter(conjunct -> !applied.contains(conjunct)),
                        equalities(block.tree()).filter(equality -> !base.readsOnly(equality, tables)),
                        outputs(member).stream())
                .flatMap(Function.identity());
    }

    private List<Expr> outputs(PlanNode member) {
        return member.columns().stream()
                .map(column -> block(member).inBaseColumns(column.ref()))
                .toList();
    }

    private static Stream<Expr> equalities(QueryBlock.Tree tree) {
        return tree instanceof QueryBlock.Pair pair
                ? Stream.concat(
                        Stream.concat(equalities(pair.left()), equalities(pair.right())), pair.equalities().stream())
                : Stream.empty();
    }

    private static QueryBlock.Joined reader(Set<Table> tables, int ordinal, List<Column> exported) {
        List<Column> own = exported.stream().map(Column::copy).toList();
        var columns = new HashMap<Column, Expr>();
        IntStream.range(0, own.size())
                .forEach(i -> columns.put(exported.get(i), own.get(i).ref()));
        return new QueryBlock.Joined(tables, new PlanNode.Reference(ordinal, own), columns);
    }

    private PlanNode read(PlanNode member, QueryBlock.Joined shared, Set<Expr> applied) {
        QueryBlock block = block(member);
        var conjuncts = new LinkedHashSet<>(block.conjuncts());
        conjuncts.removeAll(applied);
        List<Expr> outputs = outputs(member);
        QueryBlocks.Built built = blocks.cover(
                List.of(new QueryBlock(block.source(), around(shared, block.tree()), conjuncts, Map.of())), outputs);
        List<Column> columns = member.columns();
        return built.project(IntStream.range(0, columns.size())
                .mapToObj(i -> new Assignment(columns.get(i), built.localize(outputs.get(i))))
                .toList());
    }

    /** Joins to {@code shared}, one after another, the branches of {@code tree} that have none of its tables. */
    private QueryBlock.Tree around(QueryBlock.Joined shared, QueryBlock.Tree tree) {
        var branches = new ArrayList<>(branchesWithout(shared.tables(), tree).toList());
        QueryBlock.Tree joined = shared;
        while (!branches.isEmpty()) {
            // The tree's equalities connect all its tables, so some branch always has one.
            int next = 0;
            while (between(joined, branches.get(next), tree).isEmpty()) {
                next++;
            }
            QueryBlock.Tree branch = branches.remove(next);
            joined = new QueryBlock.Pair(joined, branch, between(joined, branch, tree));
        }
        return joined;
    }

    private static Stream<QueryBlock.Tree> branchesWithout(Set<Table> tables, QueryBlock.Tree tree) {
        if (Collections.disjoint(tree.tables(), tables)) {
            return Stream.of(tree);
        }
        return tree instanceof QueryBlock.Pair pair
                ? Stream.concat(branchesWithout(tables, pair.left()), branchesWithout(tables, pair.right()))
                : Stream.empty();
    }

    /** The equalities of {@code whole} that have a column on each side. */
    private List<Expr> between(QueryBlock.Tree left, QueryBlock.Tree right, QueryBlock.Tree whole) {
        Set<Table> both = new QueryBlock.Pair(left, right, List.of()).tables();
        return equalities(whole)
                .filter(equality -> base.readsOnly(equality, both)
                        && !base.readsOnly(equality, left.tables())
                        && !base.readsOnly(equality, right.tables()))
                .toList();
    }
}
