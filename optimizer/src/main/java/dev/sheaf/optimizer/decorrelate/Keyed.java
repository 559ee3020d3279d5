package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A correlated node, computed for all the values of a {@link OuterDomain} at once. It has the columns of the original, and
 * may have others.
 *
 * @param keys for each value of the domain, the column that tells which outer rows a row belongs to
 * @param strict the positions of the keys for whose NULL the original has no rows. Whatever rows {@code node} has there
 *     are to be ignored, which joining on plain equality does
 * @param order how the original's rows were sorted, for a LIMIT above it
 */
record Keyed(PlanNode node, List<Column> keys, Set<Integer> strict, List<SortKey> order) {
    /** For a node whose columns are just the keys. */
    static Keyed of(PlanNode domain) {
        return new Keyed(domain, domain.columns(), Set.of(), List.of());
    }

    /** The same keys on a node that keeps the order of this one. */
    Keyed under(PlanNode parent) {
        return new Keyed(parent, keys, strict, order);
    }

    /** The same keys on a node that loses the order. */
    Keyed unorderedUnder(PlanNode parent) {
        return new Keyed(parent, keys, strict, List.of());
    }

    List<Expr> keyValues() {
        return keys.stream().<Expr>map(Column::ref).toList();
    }

    /** The keys, and then those of {@code columns} that are not among them. */
    List<Column> keysAnd(List<Column> columns) {
        return Stream.concat(keys.stream(), columns.stream()).distinct().toList();
    }

    /** The conjuncts that pair these rows with the outer values {@code others}. */
    List<Expr> matching(List<? extends Expr> others) {
        return IntStream.range(0, keys.size())
                .mapToObj(i -> Exprs.compare(
                        strict.contains(i) ? Comparison.EQUAL : Comparison.NOT_DISTINCT,
                        others.get(i),
                        keys.get(i).ref()))
                .toList();
    }

    /** Just {@code columns} and then the keys, without rows to ignore: for a parent that goes by position. */
    Keyed aligned(List<Column> columns) {
        List<Expr> known = IntStream.range(0, keys.size())
                .filter(strict::contains)
                .mapToObj(i -> Exprs.not(Exprs.isNull(keys.get(i).ref())))
                .toList();
        List<Column> copies = keys.stream().map(Column::copy).toList();
        var assignments = new ArrayList<Assignment>();
        columns.forEach(column -> assignments.add(Assignment.passing(column)));
        assignments.addAll(Projections.assign(copies, keyValues()));
        var project = new PlanNode.Project(Projections.filter(node, known), List.copyOf(assignments));
        return new Keyed(project, copies, strict, List.of());
    }
}
