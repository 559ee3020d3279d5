package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Builds the {@link RowFilter} of a predicate.
 *
 * <p>Three-valued logic needs no booleans here, because each part is compiled to select either its TRUE rows or its
 * FALSE rows, and a NULL row is in neither. NOT exchanges the two. {@code a AND b} is TRUE where all terms are TRUE,
 * and FALSE where any is FALSE; OR is its mirror image.
 */
record FilterCompiler(ValueCompiler values) {
    /** Selects the rows where {@code predicate} equals {@code wanted}. */
    RowFilter compile(BoundExpr predicate, boolean wanted) {
        Checkpoint.tick();
        if (!(predicate instanceof BoundExpr.Call call)) {
            return values.predicates().booleanIs(predicate, wanted);
        }
        if (values.cachesEntries() && gainsFromCaching(call)) {
            OptionalInt column = Shapes.soleColumn(call);
            if (column.isPresent()) {
                RowFilter direct = new FilterCompiler(values.withoutCaching()).compile(call, wanted);
                return new CachedVerdicts(column.getAsInt(), direct, values.workspace());
            }
        }
        List<BoundExpr> arguments = call.arguments();
        return switch (call.operation()) {
            case Operation.Not _ -> compile(arguments.getFirst(), !wanted);
            case Operation.And _ -> junction(call, true, wanted);
            case Operation.Or _ -> junction(call, false, wanted);
            case Operation.IsNull _ -> new NullFilter(values.compile(arguments.getFirst()), wanted, values.workspace());
            case Operation.Compare(Comparison comparison) ->
                compare(wanted ? comparison : comparison.negate(), arguments.getFirst(), arguments.getLast());
            case Operation.In(List<Scalar> list)
            when Shapes.hasNull(list) -> compile(Shapes.withNullApart(call, list), wanted);
            case Operation.In(List<Scalar> list) -> values.predicates().in(arguments.getFirst(), list, wanted);
            case Operation.Case _,
                    Operation.Coalesce _,
                    Operation.Cast _,
                    Operation.Invoke _,
                    Operation.Let _,
                    Operation.Try _,
                    Operation.Variable _ -> values.predicates().booleanIs(call, wanted);
        };
    }

    /** A column's NULL flags are as quick to read as verdicts would be, and NOT is free. */
    private static boolean gainsFromCaching(BoundExpr.Call call) {
        return switch (call.operation()) {
            case Operation.Not _ -> false;
            case Operation.IsNull _ -> call.arguments().getFirst() instanceof BoundExpr.Call;
            default -> true;
        };
    }

    private RowFilter compare(Comparison comparison, BoundExpr left, BoundExpr right) {
        if (!comparison.isNullSafe()) {
            return values.predicates().compare(comparison, left, right);
        }
        StrictPredicate equal = values.predicates().compareOperands(Comparison.EQUAL, left, right);
        return new NullSafeEquality(equal, comparison == Comparison.NOT_DISTINCT, values.workspace());
    }

    /** {@code neutral} is the value of a term that leaves the outcome open: TRUE in an AND, FALSE in an OR. */
    private RowFilter junction(BoundExpr.Call call, boolean neutral, boolean wanted) {
        List<BoundExpr> terms = new ArrayList<>();
        addTerms(call, call.operation(), terms);
        if (values.cachesEntries()) {
            terms = groupByColumn(terms, call.operation());
        }
        Map<BoundExpr, KeyRange> pendingRanges = new HashMap<>();
        for (BoundExpr term : terms) {
            KeyRange range = KeyRange.of(term, neutral);
            if (range != null && !isCached(term)) {
                pendingRanges.merge(range.operand(), range, KeyRange::intersect);
            }
        }
        List<RowFilter> filters = new ArrayList<>();
        for (BoundExpr term : terms) {
            KeyRange range = KeyRange.of(term, neutral);
            if (range == null || isCached(term)) {
                filters.add(compile(term, wanted));
                continue;
            }
            KeyRange fused = pendingRanges.remove(range.operand());
            if (fused != null) {
                filters.add(values.predicates().inRange(fused, neutral == wanted));
            }
        }
        if (filters.size() == 1) {
            return filters.getFirst();
        }
        RowFilter[] parts = filters.toArray(RowFilter[]::new);
        return neutral == wanted ? new AllOf(parts) : new AnyOf(parts, values.workspace());
    }

    private boolean isCached(BoundExpr term) {
        return values.cachesEntries() && Shapes.soleColumn(term).isPresent();
    }

    private static void addTerms(BoundExpr expression, Operation junction, List<BoundExpr> terms) {
        if (expression instanceof BoundExpr.Call call && call.operation().equals(junction)) {
            call.arguments().forEach(argument -> addTerms(argument, junction, terms));
        } else {
            terms.add(expression);
        }
    }

    /** Joins the terms of each column at the place of the first. They cannot fail, so they may move forward. */
    private static List<BoundExpr> groupByColumn(List<BoundExpr> terms, Operation junction) {
        List<List<BoundExpr>> groups = new ArrayList<>();
        Map<Integer, List<BoundExpr>> groupOfColumn = new HashMap<>();
        for (BoundExpr term : terms) {
            OptionalInt column = Shapes.soleColumn(term);
            List<BoundExpr> group = column.isPresent()
                    ? groupOfColumn.computeIfAbsent(column.getAsInt(), _ -> new ArrayList<>())
                    : new ArrayList<>();
            if (group.isEmpty()) {
                groups.add(group);
            }
            group.add(term);
        }
        return groups.stream()
                .map(group ->
                        group.size() == 1 ? group.getFirst() : new BoundExpr.Call(junction, group, DataType.BOOLEAN))
                .toList();
    }
}
