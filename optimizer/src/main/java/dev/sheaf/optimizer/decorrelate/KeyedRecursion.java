package dev.sheaf.optimizer.decorrelate;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.LoopInput;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs a correlated recursion for all the values of a domain at once. Its rows carry their keys from one iteration to
 * the next, and the step becomes a dependent join, which its own decorrelation later removes: for each distinct key in
 * the working table, the old step over the rows that have this key.
 */
final class KeyedRecursion {
    private KeyedRecursion() {}

    /** {@code keyedInputs} holds the seed and every other correlated input by slot, each with the keys last. */
    static Keyed of(PlanNode.Recursion recursion, Map<Integer, Keyed> keyedInputs) {
        Keyed seed = Objects.requireNonNull(keyedInputs.get(LoopInput.WORKING_TABLE));
        List<Column> current = copies(seed.keys());
        CorrelationId lender = CorrelationId.fresh();
        Plan filtered = LoopInput.replaceScans(recursion.step(), (input, columns) -> {
            if (!keyedInputs.containsKey(input.slot())) {
                return LoopInput.scan(input.name(), input.slot(), columns);
            }
            List<Column> keys = copies(current);
            var rows = new Keyed(
                    LoopInput.scan(input.name(), input.slot(), concat(columns, keys)), keys, Set.of(), List.of());
            List<Expr> sameKeys = rows.matching(
                    current.stream().map(key -> new Expr.OuterRef(lender, key)).toList());
            return Projections.select(Projections.filter(rows.node(), sameKeys), columns);
        });
        PlanNode working =
                LoopInput.scan("keys", LoopInput.WORKING_TABLE, concat(copies(recursion.columns()), current));
        PlanNode body = filtered.roots().getFirst().node();
        var joined = new PlanNode.DependentJoin(
                JoinKind.Plain.INNER, lender, new PlanNode.Aggregate(working, current, List.of()), body, Exprs.TRUE);
        List<Column> outputs = concat(body.columns(), current);
        var root = new Plan.Root(
                Projections.select(joined, outputs),
                outputs.stream().map(Column::name).toList());

        var inputs = new ArrayList<>(recursion.inputs());
        keyedInputs.forEach((slot, input) -> inputs.set(slot, input.node()));
        List<Column> keys = copies(current);
        var keyed = new PlanNode.Recursion(
                List.copyOf(inputs),
                new Plan(filtered.subtrees(), List.of(root)),
                recursion.distinct(),
                concat(recursion.columns(), keys));
        return new Keyed(keyed, keys, seed.strict(), List.of());
    }

    private static List<Column> copies(List<Column> columns) {
        return columns.stream().map(Column::copy).toList();
    }

    private static List<Column> concat(List<Column> first, List<Column> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
