package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a join of two builders. The right one is copied, so both may come from the same builder. */
final class Joining {
    private final JoinForm form;
    private final PlanNode left;
    private final PlanNode right;
    private final Outputs leftOutputs;
    private final Outputs rightOutputs;
    private final RowScope scope;
    private final @Nullable CorrelationId correlation;

    Joining(JoinForm form, PlanBuilder leftInput, PlanBuilder rightInput, boolean lateral) {
        RowScope leftRow = leftInput.scope("a join", RowScope.Extras.NONE);
        this.form = form;
        this.correlation = lateral ? CorrelationId.fresh() : null;
        this.left = leftInput.node();
        this.right = correlation == null
                ? leftRow.adopt(rightInput.fragment().copy())
                : leftRow.correlate(rightInput, correlation);
        this.leftOutputs = apartFrom(leftInput, rightInput);
        this.rightOutputs = apartFrom(rightInput, leftInput).in(right);
        this.scope = new RowScope(
                leftRow.subtrees(), leftOutputs.beside(rightOutputs), "a join condition", RowScope.Extras.NONE);
    }

    /** Where one side was built on the other, a column of that other builder means its own side from here on. */
    private static Outputs apartFrom(PlanBuilder side, PlanBuilder other) {
        return side.rows().equals(other.rows())
                ? side.outputs()
                : side.outputs().map(each -> each.withLineage(each.lineage().without(other.rows())));
    }

    PlanBuilder on(Function<RowScope, Expr> condition) {
        PlanNode join = join(Conversions.condition(condition.apply(scope), "The condition of a join"));
        Outputs outputs = form.keepsOnlyLeft() ? leftOutputs : leftOutputs.beside(rightOutputs);
        return new PlanBuilder(new Fragment(scope.subtrees(), Projections.select(join, outputs.columns())), outputs);
    }

    /** Each pair of columns merges into one, and the merged columns come first. */
    PlanBuilder using(List<String> names) {
        var pairs = new LinkedHashMap<NamedColumn, NamedColumn>();
        for (String name : names) {
            if (pairs.put(leftOutputs.get(name), rightOutputs.get(name)) != null) {
                throw new SheafException(ErrorKind.NAME, "The column \"" + name + "\" is named twice in a join");
            }
        }
        var equalities = new ArrayList<Expr>();
        pairs.forEach((first, second) -> equalities.add(Predicates.compare(
                Comparison.EQUAL, first.column().ref(), second.column().ref())));
        PlanBuilder joined = on(_ -> Exprs.and(equalities));
        return form.keepsOnlyLeft() ? joined : joined.select(merged(pairs));
    }

    private List<Item> merged(Map<NamedColumn, NamedColumn> pairs) {
        var items = new ArrayList<Item>();
        pairs.forEach((first, second) ->
                items.add(new Item(null, first.name(), _ -> form.merge(first.column(), second.column()))));
        leftOutputs.beside(rightOutputs).all().stream()
                .filter(each -> !pairs.containsKey(each) && !pairs.containsValue(each))
                .forEach(each -> items.add(Item.of(each)));
        return items;
    }

    private PlanNode join(Expr condition) {
        return correlation == null
                ? form.join(left, right, condition)
                : form.lateralJoin(correlation, left, right, condition);
    }
}
