package dev.sheaf.optimizer.physical;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.expr.Operations;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.scan.FilterTarget;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A dynamic filter on its way down from its producer, with its terms in the columns of the current node. It may pass a
 * node only if dropping unwanted rows below it changes nothing but unwanted rows above it.
 *
 * @param isFinal whether it has its value before the scan starts, as a join's does. One that tightens as rows arrive
 *     is of no use beyond the pipeline of its producer.
 * @param crossesGroups whether it may pass an aggregate. A scan may drop only some rows of an unwanted group, and what
 *     is left of the group must not make an expression above fail, as a divisor that now sums to zero would.
 */
record PendingFilter(DynamicFilter filter, List<Expr> terms, boolean isFinal, boolean crossesGroups) {
    private static final Set<String> FAIL_ONLY_BY_OVERFLOW = Set.of("+", "-", "*");

    static List<PendingFilter> finalOnes(List<PendingFilter> filters) {
        return filters.stream().filter(PendingFilter::isFinal).toList();
    }

    /** Those whose terms read only {@code columns}. */
    static List<PendingFilter> within(List<PendingFilter> filters, Collection<Column> columns) {
        if (filters.isEmpty()) {
            return filters;
        }
        // Under many joins, both the filters and the columns grow with the number of tables.
        Set<Column> available = Set.copyOf(columns);
        return filters.stream()
                .filter(each -> each.terms.stream().allMatch(term -> available.containsAll(Exprs.columns(term))))
                .toList();
    }

    /** Those that are still functions of one column for each term once {@code definitions} are filled in. */
    static List<PendingFilter> substitute(List<PendingFilter> filters, Map<Column, ? extends Expr> definitions) {
        return filters.stream()
                .map(each -> each.withTerms(each.terms.stream()
                        .map(term -> Exprs.substitute(term, definitions))
                        .toList()))
                .filter(PendingFilter::isUsable)
                .toList();
    }

    /** The filters as they are once they have passed a node that computes {@code expressions}. */
    static List<PendingFilter> past(List<PendingFilter> filters, List<Expr> expressions) {
        if (filters.isEmpty()
                || expressions.stream().noneMatch(expr -> Exprs.anyMatch(expr, PendingFilter::failsOnOrdinaryValues))) {
            return filters;
        }
        return filters.stream()
                .map(each -> new PendingFilter(each.filter, each.terms, each.isFinal, false))
                .toList();
    }

    private static boolean failsOnOrdinaryValues(Expr expr) {
        if (!(expr instanceof Expr.Call call) || !Operations.canFail(call.operation(), call.site())) {
            return false;
        }
        boolean wideDecimal = call.type().precision() == DataType.MAX_PRECISION;
        return switch (call.operation()) {
            case Operation.Invoke(ScalarFunction function) ->
                !(wideDecimal && FAIL_ONLY_BY_OVERFLOW.contains(function.name()));
            default -> !(wideDecimal && call.argument(0).type().isDecimal());
        };
    }

    boolean isUsable() {
        return terms.stream().allMatch(term -> Exprs.columns(term).size() == 1 && !Exprs.isVolatile(term));
    }

    FilterTarget bind(ColumnPositions layout) {
        return new FilterTarget(filter, layout.bind(terms));
    }

    private PendingFilter withTerms(List<Expr> newTerms) {
        return new PendingFilter(filter, newTerms, isFinal, crossesGroups);
    }
}
