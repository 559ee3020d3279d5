package dev.sheaf.optimizer.shape;

import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A leaf together with the filter and projection right above it, which a scan or a spool can do itself.
 *
 * @param outputs the projection, or every column of the leaf
 */
public record Access(PlanNode leaf, List<Expr> conjuncts, List<Assignment> outputs) {
    /** Null unless {@code node} is a scan or a reference under at most a filter and then a projection. */
    public static @Nullable Access of(PlanNode node) {
        PlanNode belowProject = node instanceof PlanNode.Project project ? project.input() : node;
        PlanNode leaf = belowProject instanceof PlanNode.Filter filter ? filter.input() : belowProject;
        if (!(leaf instanceof PlanNode.Scan || leaf instanceof PlanNode.Reference)) {
            return null;
        }
        return new Access(
                leaf,
                belowProject instanceof PlanNode.Filter filter ? Exprs.conjuncts(filter.predicate()) : List.of(),
                node instanceof PlanNode.Project project
                        ? project.assignments()
                        : leaf.columns().stream().map(Assignment::passing).toList());
    }

    public Map<Column, Expr> definitions() {
        return outputs.stream().collect(Collectors.toMap(Assignment::column, Assignment::value));
    }

    /** The same filter and projection over another leaf that has at least this one's columns. */
    public PlanNode over(PlanNode other) {
        return new PlanNode.Project(
                conjuncts.isEmpty() ? other : new PlanNode.Filter(other, Exprs.and(conjuncts)), outputs);
    }

    public List<Expr> expressions() {
        return Stream.concat(conjuncts.stream(), outputs.stream().map(Assignment::value))
                .toList();
    }
}
