package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tells which subplans differ in nothing but their column ids. One that draws at random equals no other. */
public final class SubplanForms {
    private final Map<List<Object>, Form> forms = new HashMap<>();
    private final IdentityHashMap<PlanNode, Form> formOfNode = new IdentityHashMap<>();

    /** Equal for identical subplans. {@code works} if it does more than a shared scan could. */
    record Form(int id, int size, boolean works) {}

    SubplanForms() {}

    /** A value that is equal for two plans only if all their subtrees and roots are identical, in order. */
    public static Object fingerprint(Plan plan) {
        var known = new SubplanForms();
        List<Form> tops = Stream.concat(
                        plan.subtrees().stream().map(Plan.Subtree::node),
                        plan.roots().stream().map(Plan.Root::node))
                .map(known::formOf)
                .toList();
        return List.of(plan.subtrees().size(), tops, known.forms);
    }

    Form formOf(PlanNode node) {
        Form form = formOfNode.get(node);
        if (form == null) {
            List<Form> inputs = Nodes.inputs(node).stream().map(this::formOf).toList();
            boolean works = inputs.stream().anyMatch(Form::works)
                    || node instanceof PlanNode.Join
                    || node instanceof PlanNode.Aggregate
                    || node instanceof PlanNode.Sort
                    || node instanceof PlanNode.Window;
            int size = 1 + inputs.stream().mapToInt(Form::size).sum();
            var fresh = new Form(forms.size(), size, works);
            form = forms.computeIfAbsent(describe(node, inputs), _ -> fresh);
            formOfNode.put(node, form);
        }
        return form;
    }

    /** Everything that the node does, with each input column replaced by its position. */
    private static List<Object> describe(PlanNode node, List<Form> inputs) {
        List<Expr> expressions = Nodes.expressions(node);
        if (expressions.stream().anyMatch(Exprs::isVolatile)) {
            return List.of(new Object());
        }
        var positions = new HashMap<Column, Expr>();
        for (PlanNode input : Nodes.inputs(node)) {
            input.columns()
                    .forEach(column ->
                            positions.put(column, new Column(-1L - positions.size(), "", column.type()).ref()));
        }
        Function<Column, Expr> position = column -> Exprs.substitute(column.ref(), positions);
        Function<SortKey, Object> sortKey =
                key -> List.of(position.apply(key.column()), key.descending(), key.nullsFirst());
        Object own = switch (node) {
            case PlanNode.Scan scan -> List.of(scan.table(), scan.fields());
            case PlanNode.Reference reference -> reference.ordinal();
            case PlanNode.Values values ->
                List.of(
                        values.rows().size(),
                        values.columns().stream().map(Column::type).toList());
            case PlanNode.Expand expand -> expand.projections().size();
            case PlanNode.Unnest unnest -> unnest.padsEmpty();
            case PlanNode.Aggregate aggregate ->
                List.of(
                        aggregate.keys().stream().map(position).toList(),
                        aggregate.calls().stream()
                                .map(call -> List.of(
                                        call.function(), call.arguments().size()))
                                .toList());
            case PlanNode.Join join -> join.kind() instanceof JoinKind.Mark ? JoinKind.Mark.class : join.kind();
            case PlanNode.Sort sort -> sort.keys().stream().map(sortKey).toList();
            case PlanNode.Window window ->
                List.of(
                        window.partitionBy().stream().map(position).toList(),
                        window.orderBy().stream().map(sortKey).toList(),
                        window.calls().stream()
                                .map(call -> List.of(
                                        call.function(), call.arguments().size(), call.frame()))
                                .toList());
            case PlanNode.Limit limit -> List.of(limit.offset(), limit.count());
            case PlanNode.Filter _, PlanNode.Project _, PlanNode.Union _ -> List.of();
            default -> new Object();
        };
        return List.of(
                node.getClass(),
                inputs,
                own,
                expressions.stream()
                        .map(expr -> Exprs.substitute(expr, positions))
                        .toList());
    }
}
