package dev.sheaf.logical.builder;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.LoopInput;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanCopier;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes the step of a recursion a plan of its own. The front end binds it like any query, with a placeholder subtree
 * for the working table. Whatever it then reads from outside, be it an earlier subtree or an outer row, becomes an input
 * of the {@link PlanNode.Recursion}, so no rewrite of the enclosing plan needs to look inside.
 */
public final class RecursionBuilder {
    private final List<Plan.Subtree> subtrees;
    private final int placeholder;
    private final List<PlanNode> inputs = new ArrayList<>();
    private final Map<Integer, Integer> slots = new HashMap<>();

    /** Adds the placeholder to {@code subtrees}. The subtrees that are added after it belong to the step. */
    public RecursionBuilder(String name, PlanNode seed, List<Plan.Subtree> subtrees) {
        this.subtrees = subtrees;
        this.placeholder = subtrees.size();
        List<Column> columns = seed.columns().stream().map(Column::copy).toList();
        subtrees.add(new Plan.Subtree(
                name, LoopInput.scan(name, LoopInput.WORKING_TABLE, columns), Plan.Materialization.BY_COST));
        inputs.add(seed);
    }

    /** The ordinal under which the step reads the working table. */
    public int workingTable() {
        return placeholder;
    }

    /** Takes the placeholder and the step's subtrees off the list again. */
    public void discard() {
        subtrees.subList(placeholder, subtrees.size()).clear();
    }

    /** Ends as {@link #discard} does. The columns of {@code step} have the types of the seed's. */
    public PlanNode build(PlanNode step, boolean distinct) {
        List<Column> columns =
                inputs.getFirst().columns().stream().map(Column::copy).toList();
        var open = new Plan(
                List.copyOf(subtrees.subList(placeholder + 1, subtrees.size())),
                List.of(new Plan.Root(step, columns.stream().map(Column::name).toList())));
        Plan closed = takeOuterRow(open.mapNodes(top -> Nodes.transformDeep(top, this::redirect)));
        discard();
        return new PlanNode.Recursion(List.copyOf(inputs), closed, distinct, columns);
    }

    private PlanNode redirect(PlanNode node) {
        if (!(node instanceof PlanNode.Reference(int ordinal, List<Column> columns))) {
            return node;
        }
        if (ordinal > placeholder) {
            return new PlanNode.Reference(ordinal - placeholder - 1, columns);
        }
        int slot = slots.computeIfAbsent(
                ordinal,
                _ -> ordinal == placeholder
                        ? LoopInput.WORKING_TABLE
                        : addInput(PlanCopier.copy(node).node()));
        return LoopInput.scan(subtrees.get(ordinal).name(), slot, columns);
    }

    private int addInput(PlanNode input) {
        inputs.add(input);
        return inputs.size() - 1;
    }

    /** Passes the outer references in as an input of one row, which a dependent join lends to the step. */
    private Plan takeOuterRow(Plan step) {
        Set<CorrelationId> boundInside = binders(step);
        CorrelationId lender = CorrelationId.fresh();
        var values = new LinkedHashMap<Expr, Column>();
        Plan rebound = step.mapNodes(top -> Nodes.transformExpressions(
                top,
                part -> part instanceof Expr.OuterRef(CorrelationId id, Column column) && !boundInside.contains(id)
                        ? new Expr.OuterRef(lender, values.computeIfAbsent(part, _ -> column.copy()))
                        : part));
        if (values.isEmpty()) {
            return step;
        }
        List<Column> columns = List.copyOf(values.values());
        int slot = addInput(new PlanNode.Values(
                columns.stream().map(Column::copy).toList(), List.of(List.copyOf(values.keySet()))));
        Plan.Root root = rebound.roots().getFirst();
        var joined = new PlanNode.DependentJoin(
                JoinKind.Plain.INNER, lender, LoopInput.scan("outer row", slot, columns), root.node(), Exprs.TRUE);
        return new Plan(
                rebound.subtrees(),
                List.of(new Plan.Root(Projections.select(joined, root.node().columns()), root.names())));
    }

    private static Set<CorrelationId> binders(Plan plan) {
        var binders = new HashSet<CorrelationId>();
        plan.subtrees().forEach(subtree -> addBinders(subtree.node(), binders));
        addBinders(plan.roots().getFirst().node(), binders);
        return binders;
    }

    private static void addBinders(PlanNode top, Set<CorrelationId> binders) {
        Nodes.forEach(top, node -> {
            if (node instanceof PlanNode.DependentJoin join) {
                binders.add(join.correlation());
            }
            for (Expr expr : Nodes.expressions(node)) {
                Exprs.forEach(expr, part -> {
                    if (part instanceof Expr.Subquery subquery) {
                        binders.add(subquery.correlation());
                        addBinders(subquery.query(), binders);
                    }
                });
            }
        });
    }
}
