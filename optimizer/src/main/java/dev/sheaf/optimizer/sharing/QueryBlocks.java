package dev.sheaf.optimizer.sharing;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Recognizes {@link QueryBlock}s, and builds the plan that covers several. */
final class QueryBlocks {
    private final BaseColumns base;
    private final IdentityHashMap<PlanNode, Optional<QueryBlock>> blocks = new IdentityHashMap<>();

    /** A plan, and its column for each base column. */
    record Built(PlanNode node, Map<Column, Expr> columns) {
        Expr localize(Expr inBaseColumns) {
            return Exprs.substitute(inBaseColumns, columns);
        }

        /** The plan, with {@code assignments} as its output. */
        PlanNode project(List<Assignment> assignments) {
            return new PlanNode.Project(
                    node instanceof PlanNode.Project narrowing ? narrowing.input() : node, assignments);
        }
    }

    QueryBlocks(BaseColumns base) {
        this.base = base;
    }

    Optional<QueryBlock> of(PlanNode node) {
        if (!blocks.containsKey(node)) {
            blocks.put(
                    node,
                    recognize(node).filter(_ -> Nodes.expressions(node).stream().allMatch(Exprs::isSafe)));
        }
        return Objects.requireNonNull(blocks.get(node));
    }

    private Optional<QueryBlock> recognize(PlanNode node) {
        return switch (node) {
            case PlanNode.Scan scan ->
                Optional.of(new QueryBlock(
                        new QueryBlock.Source(Set.of(scan.table()), Set.of()),
                        new QueryBlock.Leaf(scan.table()),
                        Set.of(),
                        base.of(scan)));
            case PlanNode.Filter filter ->
                of(filter.input()).map(input -> {
                    var conjuncts = new LinkedHashSet<>(input.conjuncts());
                    conjuncts.addAll(Exprs.conjuncts(input.inBaseColumns(filter.predicate())));
                    return new QueryBlock(input.source(), input.tree(), conjuncts, input.definitions());
                });
            case PlanNode.Project project ->
                of(project.input())
                        .map(input -> new QueryBlock(
                                input.source(),
                                input.tree(),
                                input.conjuncts(),
                                project.assignments().stream()
                                        .collect(Collectors.toMap(
                                                Assignment::column, each -> input.inBaseColumns(each.value())))));
            case PlanNode.Join join
            when join.kind() == JoinKind.Plain.INNER ->
                of(join.left()).flatMap(left -> of(join.right()).flatMap(right -> join(left, right, join.condition())));
            default -> Optional.empty();
        };
    }

    private Optional<QueryBlock> join(QueryBlock left, QueryBlock right, Expr condition) {
        if (!Collections.disjoint(left.source().tables(), right.source().tables())) {
            return Optional.empty();
        }
        var definitions = new HashMap<>(left.definitions());
        definitions.putAll(right.definitions());
        Map<Boolean, List<Expr>> byIsEquality = Exprs.conjuncts(Exprs.substitute(condition, definitions)).stream()
                .collect(Collectors.partitioningBy(conjunct -> equatesColumns(conjunct)
                        && !base.readsOnly(conjunct, left.source().tables())
                        && !base.readsOnly(conjunct, right.source().tables())));
        List<Expr> equalities = byIsEquality.getOrDefault(true, List.of());
        var source = new QueryBlock.Source(
                union(left.source().tables(), right.source().tables(), List.of()),
                union(
                        left.source().equalities(),
                        right.source().equalities(),
                        equalities.stream().map(Exprs::columns).toList()));
        Set<Expr> conjuncts = union(left.conjuncts(), right.conjuncts(), byIsEquality.getOrDefault(false, List.of()));
        return equalities.isEmpty()
                ? Optional.empty()
                : Optional.of(new QueryBlock(
                        source, new QueryBlock.Pair(left.tree(), right.tree(), equalities), conjuncts, definitions));
    }

    private static <T> Set<T> union(Set<T> first, Set<T> second, List<T> third) {
        var all = new LinkedHashSet<>(first);
        all.addAll(second);
        all.addAll(third);
        return all;
    }

    private static boolean equatesColumns(Expr conjunct) {
        return conjunct instanceof Expr.Call call
                && call.operation().equals(new Operation.Compare(Comparison.EQUAL))
                && call.arguments().stream().allMatch(Expr.ColumnRef.class::isInstance);
    }

    /**
     * A plan with every row of every member, which have one source, and with the base columns that {@code needed} read.
     * It applies the members' common conjuncts exactly, and filters each table by the {@link Cover} of theirs.
     */
    Built cover(List<QueryBlock> members, Collection<Expr> needed) {
        List<Set<Table>> leaves =
                leaves(members.getFirst().tree()).map(QueryBlock.Tree::tables).toList();
        List<Expr> acrossTables = Cover.common(
                        members.stream().map(QueryBlock::conjuncts).toList())
                .stream()
                .filter(conjunct -> leaves.stream().noneMatch(tables -> base.readsOnly(conjunct, tables)))
                .toList();
        var columns = new HashMap<Column, Expr>();
        PlanNode joined = build(
                members.getFirst().tree(),
                members,
                columnsOf(
                        Set.of(),
                        Stream.concat(needed.stream(), acrossTables.stream()).toList()),
                columns);
        return new Built(filter(joined, acrossTables, columns), columns);
    }

    private static Stream<QueryBlock.Tree> leaves(QueryBlock.Tree tree) {
        return tree instanceof QueryBlock.Pair pair
                ? Stream.concat(leaves(pair.left()), leaves(pair.right()))
                : Stream.of(tree);
    }

    /** The conjuncts that {@link #cover} applies to {@code tables} before it joins them. */
    List<Expr> coverOf(List<QueryBlock> members, Set<Table> tables) {
        return Cover.of(members.stream()
                .map(member -> member.conjuncts().stream()
                        .filter(conjunct -> base.readsOnly(conjunct, tables))
                        .toList())
                .toList());
    }

    private PlanNode build(
            QueryBlock.Tree tree, List<QueryBlock> members, Set<Column> needed, Map<Column, Expr> columns) {
        PlanNode node = switch (tree) {
            case QueryBlock.Leaf(Table table) -> scan(table, members, needed, columns);
            case QueryBlock.Joined joined -> {
                columns.putAll(joined.columns());
                yield filter(joined.rows(), coverOf(members, joined.tables()), columns);
            }
            case QueryBlock.Pair(QueryBlock.Tree left, QueryBlock.Tree right, List<Expr> equalities) -> {
                Set<Column> below = columnsOf(needed, equalities);
                PlanNode leftNode = build(left, members, below, columns);
                PlanNode rightNode = build(right, members, below, columns);
                yield new PlanNode.Join(
                        JoinKind.Plain.INNER, leftNode, rightNode, Exprs.substitute(Exprs.and(equalities), columns));
            }
        };
        Set<Expr> kept = needed.stream()
                .map(column -> Exprs.substitute(column.ref(), columns))
                .collect(Collectors.toSet());
        return new PlanNode.Project(
                node,
                node.columns().stream()
                        .filter(column -> kept.contains(column.ref()))
                        .map(Assignment::passing)
                        .toList());
    }

    private PlanNode scan(Table table, List<QueryBlock> members, Set<Column> needed, Map<Column, Expr> columns) {
        List<Expr> conjuncts = coverOf(members, Set.of(table));
        List<Column> read = columnsOf(needed, conjuncts).stream()
                .filter(column -> base.origin(column).table().equals(table))
                .toList();
        var own = new ArrayList<Column>();
        for (Column column : read) {
            own.add(column.copy());
            columns.put(column, own.getLast().ref());
        }
        return filter(
                new PlanNode.Scan(
                        table,
                        read.stream().map(column -> base.origin(column).field()).toList(),
                        own),
                conjuncts,
                columns);
    }

    static PlanNode filter(PlanNode input, List<Expr> conjuncts, Map<Column, ? extends Expr> columns) {
        return conjuncts.isEmpty()
                ? input
                : new PlanNode.Filter(input, Exprs.substitute(Exprs.and(conjuncts), columns));
    }

    static Set<Column> columnsOf(Set<Column> initial, Collection<Expr> exprs) {
        var columns = new LinkedHashSet<>(initial);
        exprs.forEach(expr -> columns.addAll(Exprs.columns(expr)));
        return columns;
    }
}
