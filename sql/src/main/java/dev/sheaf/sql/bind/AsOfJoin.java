package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.logical.builder.JoinForm;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.builder.WindowCalls;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Joins each left row with the nearest right row. A window gives each right row the interval in which it is the nearest,
 * and an ordinary join, which searches sorted rows for ranges, does the rest. So filters reach both scans, and it spills.
 *
 * <pre>
 * trades t ASOF JOIN quotes q ON t.k = q.k AND t.at >= q.at
 *
 * trades t JOIN (SELECT *, lead(at) OVER (PARTITION BY k ORDER BY at) AS next FROM quotes) q
 *     ON t.k = q.k AND t.at >= q.at AND (next IS NULL OR t.at &lt; next)
 * </pre>
 */
final class AsOfJoin {
    /** {@code left comparison right}, each of which reads only its side. */
    private record Sides(Expr left, Comparison comparison, Expr right) {
        boolean isOrder() {
            return comparison.holds(-1) != comparison.holds(1);
        }

        /** Whether the nearest right row is the one with the greatest value. */
        boolean looksBack() {
            return comparison.holds(1);
        }
    }

    private final JoinForm form;
    private final PlanNode left;
    private final PlanNode right;
    private final List<Plan.Subtree> subtrees;

    AsOfJoin(JoinForm form, PlanNode left, PlanNode right, List<Plan.Subtree> subtrees) {
        this.form = form;
        this.left = left;
        this.right = right;
        this.subtrees = subtrees;
    }

    PlanNode on(Expr condition) {
        List<Expr> conjuncts = Exprs.conjuncts(condition);
        List<Expr> orders = conjuncts.stream()
                .filter(each -> Optional.ofNullable(sidesOf(each))
                        .filter(Sides::isOrder)
                        .isPresent())
                .toList();
        if (orders.size() != 1) {
            throw Errors.invalid("ASOF JOIN needs exactly one comparison of its two sides by >=, >, <= or <, but has "
                    + orders.size());
        }
        Sides order = Objects.requireNonNull(sidesOf(orders.getFirst()));
        Projection leftValues = Projection.keeping(left.columns());
        Projection rightValues = Projection.keeping(right.columns());
        var partition = new LinkedHashSet<Column>();
        var terms = new ArrayList<Expr>();
        for (Expr conjunct : conjuncts) {
            Sides sides = sidesOf(conjunct);
            if (conjunct.equals(orders.getFirst())) {
                continue;
            }
            if (sides != null
                    && (sides.comparison() == Comparison.EQUAL || sides.comparison() == Comparison.NOT_DISTINCT)) {
                Column key = rightValues.columnFor("asof_key", sides.right());
                partition.add(key);
                terms.add(
                        Exprs.compare(sides.comparison(), leftValues.repeatable("asof_key", sides.left()), key.ref()));
            } else if (readsOnly(conjunct, right)) {
                // Rows that fail it end no other row's interval.
                Column isEligible = rightValues.columnFor("asof_eligible", conjunct);
                partition.add(isEligible);
                terms.add(isEligible.ref());
            } else if (Collections.disjoint(inputsOf(conjunct), right.columns())) {
                terms.add(conjunct);
            } else {
                return nearestCandidate(condition, order);
            }
        }
        Expr point = leftValues.columnFor("asof_point", order.left()).ref();
        Column start = rightValues.columnFor("asof_start", order.right());
        WindowCall lead = WindowCalls.of("lead", List.of(start.ref()), false, WindowFrame.DEFAULT)
                .defining(Column.fresh("asof_end", start.type()));
        Expr end = lead.column().ref();
        terms.add(Exprs.compare(order.comparison(), point, start.ref()));
        terms.add(Exprs.or(
                List.of(Exprs.isNull(end), Exprs.compare(order.comparison().negate(), point, end))));
        var intervals = new PlanNode.Window(
                rightValues.over(right),
                List.copyOf(partition),
                List.of(new SortKey(start, !order.looksBack(), false)),
                List.of(lead));
        return form.join(leftValues.over(left), intervals, Exprs.and(terms));
    }

    /** Where a condition on both sides decides which rows count, there are no intervals: each left row ranks its own matches. */
    private PlanNode nearestCandidate(Expr condition, Sides order) {
        if (form == JoinForm.RIGHT || form == JoinForm.FULL || Subqueries.occurIn(condition)) {
            throw Errors.unsupported(
                    "An ASOF JOIN with a further condition on both sides, if it is RIGHT or FULL or holds a subquery,");
        }
        CorrelationId row = CorrelationId.fresh();
        Map<Column, Expr> outer =
                left.columns().stream().collect(Collectors.toMap(each -> each, each -> new Expr.OuterRef(row, each)));
        Projection values = Projection.keeping(right.columns());
        var nearestFirst = new SortKey(values.columnFor("asof_start", order.right()), order.looksBack(), false);
        PlanNode candidates = values.over(new PlanNode.Filter(right, Exprs.substitute(condition, outer)));
        return form.lateralJoin(
                row, left, new PlanNode.Limit(new PlanNode.Sort(candidates, List.of(nearestFirst)), 0, 1), Exprs.TRUE);
    }

    private @Nullable Sides sidesOf(Expr conjunct) {
        if (!(conjunct instanceof Expr.Call call
                && call.operation() instanceof Operation.Compare(Comparison comparison))) {
            return null;
        }
        if (readsOnly(call.argument(0), left) && readsOnly(call.argument(1), right)) {
            return new Sides(call.argument(0), comparison, call.argument(1));
        }
        return readsOnly(call.argument(1), left) && readsOnly(call.argument(0), right)
                ? new Sides(call.argument(1), comparison.flip(), call.argument(0))
                : null;
    }

    private boolean readsOnly(Expr expr, PlanNode side) {
        Set<Column> inputs = inputsOf(expr);
        return !inputs.isEmpty() && side.columns().containsAll(inputs);
    }

    private Set<Column> inputsOf(Expr expr) {
        return ColumnReads.inputsOf(expr, subtrees);
    }
}
