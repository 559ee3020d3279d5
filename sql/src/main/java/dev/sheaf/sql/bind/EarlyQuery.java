package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.LoopInput;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A query of few rows that runs while its statement is bound, over the same versions of the tables, because the plan depends on them. */
final class EarlyQuery {
    private final Binding binding;
    private final PlanNode query;
    private final Set<CorrelationId> outerRows;
    private final BitSet readSubtrees = new BitSet();
    private boolean readsOuterRow;
    private boolean readsOneShotTable;
    private boolean mayChange;

    EarlyQuery(Environment environment, PlanNode query) {
        this.binding = environment.binding();
        this.query = query;
        this.outerRows = environment.outerRows().map(Correlation::id).collect(Collectors.toSet());
        survey(query);
    }

    /** The value of an expression that reads no column, but holds subqueries. */
    static Scalar valueOf(Expr expr, Environment environment, String form) {
        var projection = new Projection();
        projection.add("value", expr);
        return new EarlyQuery(environment, projection.over(Relations.singleRow()))
                .rows(form)
                .getFirst()
                .getFirst();
    }

    private void survey(PlanNode top) {
        Nodes.forEach(top, node -> {
            List<Expr> expressions = Nodes.expressions(node);
            expressions.forEach(expr -> Exprs.forEach(expr, this::survey));
            mayChange |=
                    node instanceof PlanNode.Transform || expressions.stream().anyMatch(Exprs::isVolatile);
            if (node instanceof PlanNode.Scan scan) {
                readsOneShotTable |= scan.table().isOneShot();
                readsOuterRow |= scan.table() instanceof LoopInput;
                mayChange |= scan.table().callsApplication();
            } else if (node instanceof PlanNode.Reference reference && !readSubtrees.get(reference.ordinal())) {
                readSubtrees.set(reference.ordinal());
                survey(binding.subtrees().get(reference.ordinal()).node());
            }
        });
    }

    private void survey(Expr part) {
        if (part instanceof Expr.Subquery subquery) {
            survey(subquery.query());
        }
        readsOuterRow |= part instanceof Expr.OuterRef outer && outerRows.contains(outer.correlation());
    }

    /** Whether the statement itself may meet other rows. */
    boolean mayChange() {
        return mayChange;
    }

    /** {@code form} is what needs them, for an error to name. */
    List<List<Scalar>> rows(String form) {
        if (readsOuterRow) {
            throw Errors.unsupported(form + " that reads the rows of an outer query or of a recursion");
        }
        if (readsOneShotTable) {
            throw Errors.unsupported(form + " over a table that can be read only once");
        }
        // A CTE that it does not read may need outer rows, which only the whole statement has.
        var subtrees = new ArrayList<>(binding.subtrees());
        for (int i = readSubtrees.nextClearBit(0); i < subtrees.size(); i = readSubtrees.nextClearBit(i + 1)) {
            subtrees.set(i, subtrees.get(i).withNode(Relations.singleRow()));
        }
        List<String> names = query.columns().stream().map(Column::name).toList();
        return binding.runner().rows(new Plan(List.copyOf(subtrees), List.of(new Plan.Root(query, names))));
    }
}
