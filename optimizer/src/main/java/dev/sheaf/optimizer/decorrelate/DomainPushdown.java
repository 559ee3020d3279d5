package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.RowOrder;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.LoopInput;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.DependentJoin;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Reference;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The general rule: rewrites a correlated node so that it computes its rows for all the values of a domain at once.
 * The domain is joined in where correlation ends, and every node above carries its columns along and keeps the rows of
 * different values apart. With D for the distinct {@code o.a},
 *
 * <pre>
 * SELECT k, sum(x) FROM t WHERE t.a > o.a GROUP BY k
 * SELECT k, sum(x), D.a FROM t, D WHERE t.a > D.a GROUP BY k, D.a
 * </pre>
 */
final class DomainPushdown {
    private final OuterDomain domain;
    private final Correlations correlations;
    private final BiFunction<PlanNode, List<Expr>, Optional<Keyed>> substitution;
    private final Map<Integer, Keyed> keyedSubtrees = new HashMap<>();

    /** {@code substitution} may key an uncorrelated node that is filtered by some conjuncts, without the domain. */
    DomainPushdown(
            OuterDomain domain,
            Correlations correlations,
            BiFunction<PlanNode, List<Expr>, Optional<Keyed>> substitution) {
        this.domain = domain;
        this.correlations = correlations;
        this.substitution = substitution;
    }

    Keyed push(PlanNode node) {
        if (!isCorrelated(node)) {
            return joinDomain(node);
        }
        return switch (node) {
            case PlanNode.Scan _ -> joinDomain(node);
            case PlanNode.Values values -> expand(Keyed.of(domain.rows().get()), values.columns(), values.rows());
            case PlanNode.Expand expand -> expand(push(expand.input()), expand.columns(), expand.projections());
            case Reference reference -> reference(reference);
            case PlanNode.Filter filter -> filter(filter.input(), filter.predicate());
            case PlanNode.Project project -> project(project);
            case Aggregate aggregate -> aggregate.keys().isEmpty() ? globalAggregate(aggregate) : groups(aggregate);
            case PlanNode.Window window -> window(window);
            case PlanNode.Sort sort -> {
                Keyed input = push(sort.input());
                yield new Keyed(input.node(), input.keys(), input.strict(), sort.keys());
            }
            case PlanNode.Unnest unnest -> unnest(unnest);
            case PlanNode.Transform transform ->
                throw new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "The input of the operator " + transform.operator().name()
                                + " cannot refer to an enclosing frame. Use the outer column after the operator");
            case PlanNode.Limit limit -> limit(limit);
            case PlanNode.Union union -> union(union);
            case PlanNode.Recursion recursion -> recursion(recursion);
            case PlanNode.SetOperation set -> {
                Keyed left = aligned(set.left());
                PlanNode right = aligned(set.right()).node();
                yield left.under(new PlanNode.SetOperation(set.kind(), set.all(), left.node(), right));
            }
            case Join join -> join.kind() == Plain.FULL ? fullJoin(join) : join(join);
            case DependentJoin join -> dependentJoin(join);
        };
    }

    /** The aggregate for each value of the domain that has rows. A keyless one thus lacks its row for no input. */
    Keyed groups(Aggregate aggregate) {
        Keyed input = push(aggregate.input());
        List<AggregateCall> calls = aggregate.calls().stream()
                .map(call -> call.mapExpressions(expr -> bind(expr, input)))
                .toList();
        return input.unorderedUnder(new Aggregate(input.node(), input.keysAnd(aggregate.keys()), calls));
    }

    private boolean isCorrelated(PlanNode node) {
        return correlations.reads(node, domain.binder());
    }

    private Expr bind(Expr expr, Keyed input) {
        return domain.replace(expr, input.keyValues());
    }

    private Keyed aligned(PlanNode node) {
        return push(node).aligned(node.columns());
    }

    private Keyed joinDomain(PlanNode node) {
        PlanNode rows = domain.rows().get();
        return Keyed.of(rows).under(new Join(Plain.INNER, node, rows, Exprs.TRUE));
    }

    private Keyed filter(PlanNode node, Expr predicate) {
        List<Expr> conjuncts = Exprs.conjuncts(predicate);
        Optional<Keyed> substituted = isCorrelated(node) ? Optional.empty() : substitution.apply(node, conjuncts);
        if (substituted.isPresent()) {
            return substituted.get();
        }
        Keyed input = push(node);
        var strict = new HashSet<>(input.strict());
        strict.addAll(Substitution.comparedValues(domain, conjuncts));
        var filter = new PlanNode.Filter(input.node(), bind(predicate, input));
        return new Keyed(filter, input.keys(), strict, input.order());
    }

    private Keyed project(PlanNode.Project project) {
        Keyed input = push(project.input());
        var assignments = new LinkedHashSet<Assignment>();
        project.assignments()
                .forEach(each -> assignments.add(new Assignment(each.column(), bind(each.value(), input))));
        input.keys().forEach(key -> assignments.add(Assignment.passing(key)));
        input.order().forEach(key -> assignments.add(Assignment.passing(key.column())));
        return input.under(new PlanNode.Project(input.node(), List.copyOf(assignments)));
    }

    private Keyed expand(Keyed input, List<Column> columns, List<List<Expr>> projections) {
        List<Column> keys = input.keys().stream().map(Column::copy).toList();
        List<List<Expr>> keyed = projections.stream()
                .map(row -> concat(row.stream().map(expr -> bind(expr, input)).toList(), input.keyValues()))
                .toList();
        return new Keyed(
                new PlanNode.Expand(input.node(), concat(columns, keys), keyed), keys, input.strict(), List.of());
    }

    /** Grouping loses the outer values that have no rows, whose {@code count(*)} is 0, so the domain restores them. */
    private Keyed globalAggregate(Aggregate aggregate) {
        var global = new GlobalAggregate(aggregate);
        Keyed groups = groups(global.renamed());
        Keyed all = Keyed.of(domain.rows().get());
        var joined = new Join(Plain.LEFT, all.node(), groups.node(), Exprs.and(groups.matching(all.keyValues())));
        return all.under(Projections.select(joined, all.keysAnd(aggregate.columns()), global.results()));
    }

    private Keyed window(PlanNode.Window window) {
        Keyed input = push(window.input());
        List<WindowCall> calls = window.calls().stream()
                .map(call -> call.mapExpressions(expr -> bind(expr, input)))
                .toList();
        return input.unorderedUnder(
                new PlanNode.Window(input.node(), input.keysAnd(window.partitionBy()), window.orderBy(), calls));
    }

    private Keyed unnest(PlanNode.Unnest unnest) {
        Keyed input = push(unnest.input());
        List<SortKey> order = concat(input.order(), List.of(new SortKey(unnest.position(), false, false)));
        return new Keyed(unnest.with(input.node(), list -> bind(list, input)), input.keys(), input.strict(), order);
    }

    private Keyed limit(PlanNode.Limit limit) {
        // The sort may lie in a part without outer references, which is joined to the domain as it is.
        RowOrder sorted = RowOrder.of(limit.input());
        Keyed input = push(sorted.restore(sorted.node(), limit.input().columns()));
        Column place = Column.fresh("place", DataType.BIGINT);
        var bounds = new ArrayList<Expr>();
        if (limit.offset() > 0) {
            bounds.add(Exprs.compare(Comparison.GREATER, place.ref(), Exprs.bigint(limit.offset())));
        }
        if (limit.count() < PlanNode.Limit.ALL - limit.offset()) {
            Expr last = Exprs.bigint(limit.offset() + limit.count());
            bounds.add(Exprs.compare(Comparison.LESS_OR_EQUAL, place.ref(), last));
        }
        var numbered = new PlanNode.Window(
                input.node(),
                input.keysAnd(List.of()),
                input.order(),
                List.of(new WindowCall(place, Ranking.ROW_NUMBER)));
        return input.under(Projections.filter(numbered, bounds));
    }

    private Keyed union(PlanNode.Union union) {
        List<Keyed> inputs = union.inputs().stream().map(this::aligned).toList();
        var strict = new HashSet<>(inputs.getFirst().strict());
        inputs.forEach(input -> strict.retainAll(input.strict()));
        List<Column> keys = inputs.getFirst().keys().stream().map(Column::copy).toList();
        var keyed = new PlanNode.Union(inputs.stream().map(Keyed::node).toList(), concat(union.columns(), keys));
        return new Keyed(keyed, keys, strict, List.of());
    }

    private Keyed recursion(PlanNode.Recursion recursion) {
        var keyedInputs = new HashMap<Integer, Keyed>();
        for (int slot = 0; slot < recursion.inputs().size(); slot++) {
            PlanNode input = recursion.inputs().get(slot);
            if (slot == LoopInput.WORKING_TABLE || isCorrelated(input)) {
                keyedInputs.put(slot, aligned(input));
            }
        }
        return KeyedRecursion.of(recursion, keyedInputs);
    }

    private Keyed join(Join join) {
        boolean leftCorrelated = isCorrelated(join.left());
        boolean rightCorrelated = isCorrelated(join.right());
        if (join.kind() == Plain.INNER && !leftCorrelated) {
            if (!rightCorrelated) {
                return filter(new Join(Plain.INNER, join.left(), join.right(), Exprs.TRUE), join.condition());
            }
            Keyed right = push(join.right());
            return right.unorderedUnder(
                    new Join(Plain.INNER, join.left(), right.node(), bind(join.condition(), right)));
        }
        Keyed left = push(join.left());
        JoinKind kind = join.kind().mapExpressions(test -> bind(test, left));
        Expr condition = bind(join.condition(), left);
        if (!rightCorrelated) {
            return left.unorderedUnder(new Join(kind, left.node(), join.right(), condition));
        }
        Keyed right = push(join.right());
        Expr sameKeys = Exprs.and(right.matching(left.keyValues()));
        return left.unorderedUnder(new Join(kind, left.node(), right.node(), Exprs.and(List.of(sameKeys, condition))));
    }

    /** An unmatched row has its keys on one side only. */
    private Keyed fullJoin(Join join) {
        Keyed left = aligned(join.left());
        Keyed right = aligned(join.right());
        Expr sameKeys = Exprs.and(right.matching(left.keyValues()));
        var joined = new Join(
                Plain.FULL, left.node(), right.node(), Exprs.and(List.of(sameKeys, bind(join.condition(), left))));
        List<Column> keys = left.keys().stream().map(Column::copy).toList();
        List<Expr> either = IntStream.range(0, keys.size())
                .mapToObj(i -> Exprs.coalesce(
                        left.keys().get(i).ref(), right.keys().get(i).ref()))
                .toList();
        return new Keyed(Projections.extend(joined, Projections.assign(keys, either)), keys, Set.of(), List.of());
    }

    /** The nested join's right input takes the outer values from its own left row, where they now are. */
    private Keyed dependentJoin(DependentJoin join) {
        if (join.kind() == Plain.FULL) {
            throw DependentJoinRemoval.lateralFullJoin();
        }
        Keyed left = push(join.left());
        List<Expr> handedOn = left.keys().stream()
                .<Expr>map(key -> new Expr.OuterRef(join.correlation(), key))
                .toList();
        return left.unorderedUnder(new DependentJoin(
                join.kind().mapExpressions(test -> bind(test, left)),
                join.correlation(),
                left.node(),
                rebind(join.right(), handedOn),
                bind(join.condition(), left)));
    }

    private PlanNode rebind(PlanNode top, List<Expr> handedOn) {
        return Nodes.transformUp(top, node -> {
            if (!(node instanceof Reference reference) || !isCorrelated(reference)) {
                return Nodes.mapExpressions(node, expr -> domain.replace(expr, handedOn));
            }
            if (domain.values().containsAll(correlations.outerValues(reference))) {
                Keyed all = reference(reference);
                return Projections.select(Projections.filter(all.node(), all.matching(handedOn)), reference.columns());
            }
            // It also depends on a binder within the nested join, so all its readers are there.
            correlations.rewrite(reference.ordinal(), subtree -> rebind(subtree, handedOn));
            return reference;
        });
    }

    /** A correlated subtree is keyed once, for all its readers at whatever depth. */
    private Keyed reference(Reference reference) {
        Keyed shared = keyedSubtrees.get(reference.ordinal());
        if (shared == null) {
            Plan.Subtree subtree = correlations.subtree(reference.ordinal());
            Keyed keyed = aligned(subtree.node());
            shared = keyed.under(correlations.share(subtree.name(), keyed.node(), subtree.materialization()));
            keyedSubtrees.put(reference.ordinal(), shared);
        }
        List<Column> keys = shared.keys().stream().map(Column::copy).toList();
        var reader = new Reference(((Reference) shared.node()).ordinal(), concat(reference.columns(), keys));
        return new Keyed(reader, keys, shared.strict(), List.of());
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
